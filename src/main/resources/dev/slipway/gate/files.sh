# shellcheck shell=bash disable=SC2154 # find_records sets $own
# Logs and files. A call is answered with words that end in NUL: first "ok", "missing WHY" or "forbidden WHY".

# What the state directory holds beside jobs/.
OWN_FOLDERS=(deleted images init records secrets snapshots sources spool)

record() { printf '%s\0' "$@"; }

is_under() { [[ $1 == "$2" || $1 == "${2%/}"/* ]]; }

# admit REAL_PATH ROOT SECRETS NAME: whether a path, with its links resolved, may be shown.
admit() {
  local places place
  mapfile -d '' places < <(realpath -zm -- "$2" "$3" ~/.ssh "${closed[@]}")
  for place in "${places[@]:3}"; do
    is_under "$1" "$place" && record "forbidden $4 is among Slipway's own records, which are not served" && return 1
  done
  if ((${#places[@]} != 3 + ${#closed[@]})) || is_under "$1" "${places[1]}" || is_under "$1" "${places[2]}"; then
    record "forbidden $4 is among the login's secrets, which are never served"
    return 1
  elif ! is_under "$1" "${places[0]}"; then
    record "forbidden $4 leads out of the job's working directory"
    return 1
  fi
  hidden=("${places[@]:1}")
}

# locate STATE_DIR KEY AREA PATH: sets $root to the directory that reading may not leave, $closed to
# those that it may not enter, and $file.
# A script's header may send its output anywhere.
locate() {
  local own
  find_records "$1" "$2"
  closed=("$1/snapshots" "$1/sources")
  case $3 in
    home)
      root=/ closed=("${OWN_FOLDERS[@]/#/$1/}")
      [[ $4 == /* ]] || set -- "${@:1:3}" "$HOME/$4"
      ;;
    logs) root=$1/jobs/$2/logs ;;
    output) root=/ ;;
    *) root=$own/workdir ;;
  esac
  if [[ $4 == /* ]]; then file=$4; else file=$root/$4; fi
}

# search STATE_DIR KEY AREA PATH MOST DEPTH PATTERN all|changed: "TYPE MODE SIZE SECONDS NAME" for PATH and
# all under it that matches find's PATTERN, then an empty record. Links under PATH are listed, not followed.
# "changed" leaves out a source's files that are as the job got them, and all from before the job.
search() {
  local root file closed real hidden place prune=() filter=(-path "$7") given=$1/sources/$2
  if [[ $8 == changed && -f $given ]]; then
    filter+=(\( -newermm "$given" -o -newercc "$given" \))
  elif [[ $8 == changed && -f $1/records/$2/format ]]; then
    filter+=(-newerct "@$(($(stat -c %Y "$1/records/$2/format") - 1))")
  fi
  locate "$@"
  IFS= read -r -d '' real < <(realpath -zm -- "$file")
  admit "$real" "$root" "$1/secrets" "$4" || return
  [[ -e $real ]] || { record "missing $4: no such file or directory" && return; }
  for place in "${hidden[@]}"; do
    [[ -e $place ]] && prune+=(-samefile "$place" -prune -o)
  done
  record ok
  find "$real" ${6:+-maxdepth "$6"} "${prune[@]}" "${filter[@]}" \
    \( \( -type l -o -readable \) -printf '%y %m %s %Ts %P\0' -o -printf '? 0 0 0 %P\0' \) | head -z -n "$5"
  record ''
}

# part STATE_DIR KEY AREA PATH OFFSET MOST: a count, then so many bytes of a file.
part() {
  local root file closed real hidden count report
  locate "$@"
  set -- "$root" "$1/secrets" "${@:4}"
  [[ -f $file && -r $file ]] || { record "missing $3: not a readable file" && return; }
  {
    # Judge the file that is open, not the name, which the job may change meanwhile.
    IFS= read -r -d '' real < <(readlink -z /proc/self/fd/3)
    admit "$real" "$1" "$2" "$3" || return 0
    count=$(($(stat -L -c %s /proc/self/fd/3) - $4))
    count=$((count < 0 ? 0 : count > $5 ? $5 : count))
    record ok "$count"
    report=$(dd bs=1M iflag=skip_bytes,count_bytes "skip=$4" "count=$count" <&3 2>&1 >&4)
    # The file has shrunk, and the reader would wait for the rest for ever.
    [[ $report == *$'\n'"$count byte"* ]] || exit
  } 3<"$file" 4>&1 || record "missing $3: not a readable file"
}

# logs STATE_DIR KEY ELEMENT...: "SIZE PATH" for each log, of all elements if none is named. The
# folder is made when the job starts, and the workload may remove it.
logs() {
  local element places=()
  for element in "${@:3}"; do places+=("index-$element" "slurm-$element.log"); done
  record ok
  (cd "$1/jobs/$2/logs" && find "${places[@]:-.}" -maxdepth 3 -type f -name '*.log' -printf '%s %p\0')
  record ''
}

# search_attempts PATTERN ELEMENT...: "ELEMENT.ATTEMPT/RECORD:LINE" for each match, in all elements if none is named.
search_attempts() {
  local element number chosen=()
  cd "$own/attempts" || return
  for element in "${@:2}"; do
    latest_attempt "$element"
    for ((number = 0; number <= ${attempt##*.} + 0 && number <= 10000; number++)); do chosen+=("$element.$number"); done
  done
  grep -arsE --devices=skip --include=started --include=ended "$1" "${chosen[@]}" | head -c 25165824
}

# attempts STATE_DIR KEY: the fields of every attempt.
attempts() {
  local own
  find_records "$1" "$2"
  record ok
  search_attempts '^(nodeList|node|time|cause|exitCode|rank|wait|silentSeconds)=' | cut -c 1-2000 | tr -d '\0' | tr '\n' '\0'
  record ''
}

# outputs STATE_DIR KEY ELEMENT...: "SIZE ELEMENT.ATTEMPT PATH" for each file that a script's output went to.
outputs() {
  local own line path attempt
  local -A attempts=()
  find_records "$1" "$2"
  record ok
  while IFS= read -r line; do
    path=${line#*/started:std???=}
    attempts[$path]+=" ${line%%/*}"
  done < <(search_attempts '^std(out|err)=/' "${@:3}")
  while IFS= read -r -d '' line; do
    path=${line#* }
    for attempt in ${attempts[$path]}; do record "${line%% *} $attempt $path"; done
  done < <(((${#attempts[@]})) && record "${!attempts[@]}" | xargs -0 stat -L --printf '%s %n\0' --)
  record ''
}
