# shellcheck shell=bash disable=SC2154 # the settings and attempt.sh come before this text
# Writes the records that the operator reads, which it may do at any moment.

notify() { : 2>/dev/null >"$state/spool/$key"; }

# Fills file $1 with blanks. Overwriting those needs no space, so it works on a disk that has filled.
reserve() { printf %4000s '' >"$1"; }

# begin OUTPUT_PATH: claims the attempt and records its start. Fails if there is no space for that.
begin() {
  if ! (umask 077 && mkdir -p "$own/attempts" && mkdir "$attempt"); then
    [[ -d $attempt ]] && exit 125
    return 1
  fi
  reserve "$attempt/ended" || return
  [[ $element == job ]] || echo "${attempt##*/}" >"$attempt/name"
  [[ -L $own/workdir ]] || ln -sn "$workdir" "$own/workdir" 2>/dev/null
  printf '%s\n' "node=${SLURMD_NODENAME-}" "nodeList=${attempt_nodes:-${SLURM_JOB_NODELIST-}}" "time=$(printf '%(%s)T' -1)" \
    "slurmRestarts=${SLURM_RESTART_COUNT:-0}" "wait=$attempt_wait" "excluded=$excluded_nodes" \
    "workdir=$workdir" "stdout=$output" "stderr=$messages" "output=$1" "init=$init" >"$attempt/started" || return
  notify
  return 0
}

# note ATTEMPT FIELD...: writes over the blanks, and leaves every earlier byte as it is.
note() {
  local ended=$own/attempts/$1/ended earlier=
  [[ -f $ended ]] && IFS=$' \n' read -r -d '' earlier <"$ended"
  printf '%s\n' ${earlier:+"$earlier"} "${@:2}" 1<>"$ended"
}

keep_usage() { slipway_usage=$1; }

# record ATTEMPT FIELD...: the time goes last, since it tells a reader that the rest is there.
# An array's usage, and each cause, is also in the name of a file, so that one listing gives them all.
record() {
  local now
  printf -v now '%(%s)T' -1
  if [[ $slipway_usage && $element != job ]]; then
    mkdir -p "$own/usage" && ln "$own/attempts/$1/name" "$own/usage/$element.$slipway_usage"
  fi 2>/dev/null
  if [[ " ${*:2}" =~ .*\ cause=([A-Za-z]+) && ${BASH_REMATCH[1]} != Succeeded ]]; then
    mkdir -p "$own/causes" && : >"$own/causes/$1.${BASH_REMATCH[1]}"
  fi 2>/dev/null
  note "$@" ${slipway_usage:+"usage=$slipway_usage"} "time=$now"
  notify
}

# conclude ATTEMPT EXIT_CODE FIELD...
conclude() {
  [[ $element == job && -e $secrets ]] && rm -rf "$secrets"
  record "$1" "${@:3}" final=final
  [[ $element == job ]] && return
  mkdir -p "$own/results"
  (($2 == 0)) || ln "$own/attempts/$1/name" "$own/first-failure" 2>/dev/null
  : >"$own/results/$element.$2"
  notify
}

# keep_tail [LOG]: copies the last lines of a task's log, or of the job's, into the record, without
# the init's opening lines. Secrets are masked before the text is cut, so that no part of one survives.
keep_tail() {
  local log=${1:+$logs/$1} text secret
  [[ -f ${log:=$messages} ]] || return 0
  text=$(tail -c 65536 "$log" | tr -d '\0' | LC_ALL=C grep -avE '^slipway-init: (rank [0-9]+ of |warning: )')
  if [[ -e $secrets/masks ]]; then
    while IFS= read -r -d '' secret; do text=${text//"$secret"/***}; done <"$secrets/masks"
  fi
  tail -n 20 <<<"$text" | tail -c 4096 >"$attempt/tail"
}

withdraw() {
  rm -rf "$attempt"
  notify
}

# return_claim SUBMISSION: one rename frees the start claim and says why it is free.
return_claim() {
  [[ ! -e $attempt ]] && mv "$own/start" "$own/returned.$1"
  notify
}
