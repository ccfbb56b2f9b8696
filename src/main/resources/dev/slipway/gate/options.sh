# shellcheck shell=bash disable=SC2154 # find_records sets $own, and read_record $content
# The options of a run that may change. What was staged stays in `arguments`; updates/NAME holds a
# later value, and updates/NAME.refused a value that the job did not get, and why.

CHANGEABLE=(time partition qos array)

say_options() {
  local word name staged='' count=0
  if [[ -f $own/arguments ]]; then
    while ((count++ < 1000)) && IFS= read -r -d '' -n 131072 word && [[ $word == --* ]]; do
      case $word in --time=* | --partition=* | --qos=* | --array=*) staged+=$word$'\n' ;; esac
      ((${#staged} < 262144)) || break
    done <"$own/arguments"
  fi
  say options "$staged"
  [[ -d $own/updates ]] || return 0
  for name in "${CHANGEABLE[@]}"; do
    read_record "$own/updates/$name" 131072 && say "update.$name" "$content"
    read_record "$own/updates/$name.refused" 135168 && say "refusal.$name" "$content"
  done
}

# Puts the changes made before submission last among the options in $slipway_words, where they win.
add_changed_options() {
  local name content at=0
  while [[ ${slipway_words[at]} == --* ]]; do at=$((at + 1)); done
  for name in "${CHANGEABLE[@]}"; do
    read_record "$own/updates/$name" 131072 &&
      slipway_words=("${slipway_words[@]:0:at}" "--$name=$content" "${slipway_words[@]:at}")
  done
}

# update STATE_DIR KEY [NAME VALUE JOBS REFUSAL]...
update() {
  local own
  find_records "$1" "$2"
  local at words=("${@:3}")
  for ((at = 0; at < ${#words[@]}; at += 4)); do change_option "${words[@]:at:4}"; done
  look "$1" "$2"
}

change_option() {
  local setting jobs=$3 refusal=$4
  case $1 in
    time) setting=TimeLimit=$2 ;;
    partition) setting=Partition=$2 ;;
    qos) setting=QOS=$2 ;;
    array)
      # Slurm 24.11 takes this one only for an array's own id.
      jobs=${3%%_*} setting=ArrayTaskThrottle=0
      [[ $2 != *%* ]] || setting=ArrayTaskThrottle=${2##*%}
      ;;
    *) return ;;
  esac
  if [[ $3 && -z $refusal ]] && is target "$3"; then
    if refusal=$(slurm scontrol update "JobId=$jobs" "$setting" 2>&1); then refusal=; else refusal=${refusal:-Socket timed out}; fi
  fi
  [[ -d $own/updates ]] || try mkdir "$own/updates" || return
  if [[ $refusal ]]; then
    try write_record "$own/updates/$1.refused" "$2"$'\n'"${refusal:0:500}"
  else
    try write_record "$own/updates/$1" "$2" && rm -f "$own/updates/$1.refused"
  fi
}
