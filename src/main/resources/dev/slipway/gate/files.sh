# shellcheck shell=bash disable=SC2154 # find_records sets $own
# Logs and files. A call is answered with words that end in NUL: first "ok", or "missing", "forbidden" or "conflict" and why.

# Of any state directory, these are neither served nor written to; nor is ~/.ssh.
OWN_FOLDERS=(builds deleted images init records secrets snapshots sources spool)

# By a copy's name for an open file: its descriptor, its size and time when opened, how much has been read, and when.
declare -A held=() held_as=() held_offset=() held_when=()
login_variables=()

record() { printf '%s\0' "$@"; }

is_under() { [[ $1 == "$2" || $1 == "${2%/}"/* ]]; }

# locate STATE_DIR KEY AREA PATH: sets $file to the path, $root to the directory that it may not leave, and
# $closed to the places that it may not enter. A viewer may read a job's working directory, which may be
# the home, so $private has the home's hidden files below that. A script's header may send its output anywhere.
locate() {
  local own name place found places=(~/.ssh) hidden=()
  find_records "$1" "$2"
  case $3 in
    home | output) root=/ ;;
    logs) root=$1/jobs/$2/logs ;;
    *) root=$own/workdir ;;
  esac
  if [[ $4 == /* ]]; then file=$4; elif [[ $3 == home ]]; then file=$HOME/$4; else file=$root/$4; fi
  for name in "${OWN_FOLDERS[@]}"; do places+=("$1/$name"); done
  [[ $3 != workdir ]] || for place in ~/.[!.]* ~/..?*; do hidden+=("$place"); done
  mapfile -d '' found < <(realpath -zm -- "$root" ~ "${places[@]}" "${hidden[@]}")
  ((${#found[@]} == 2 + ${#places[@]} + ${#hidden[@]})) || exit
  root=${found[0]} closed=("${found[1]}/.ssh" "${found[@]:2:${#places[@]}}") private=()
  for place in "${found[@]:2+${#places[@]}}"; do
    [[ $place != "${root%/}"/* ]] || private+=("$place")
  done
}

# in_state_directory REAL_PATH TOP FOLDER...: whether it lies in one of those folders of a state directory, at
# or below TOP. The account's other SlurmClusters have their own, which are known only by what they hold.
in_state_directory() {
  local above=$1 name
  while [[ $above == "${2%/}"/* ]]; do
    name=${above##*/} above=${above%/*}
    [[ " ${*:3} " == *" $name "* && -d $above/spool && -d $above/secrets ]] && return
  done
  return 1
}

# is_protected REAL_PATH: whether it is among the places that nobody may read or write.
is_protected() {
  local place
  for place in "${closed[@]}"; do is_under "$1" "$place" && return; done
  in_state_directory "$1" / "${OWN_FOLDERS[@]}"
}

# admit REAL_PATH AREA NAME: whether a path, with its links resolved, may be shown.
admit() {
  local place
  is_protected "$1" && record "forbidden $3 is among the login's secrets or Slipway's own records, which are never served" && return 1
  is_under "$1" "$root" || { record "forbidden $3 leads out of the job's working directory" && return 1; }
  for place in "${private[@]}"; do
    is_under "$1" "$place" && record "forbidden $3 is among the home's hidden files, which are served only as :PATH" && return 1
  done
  if [[ $2 == workdir ]] && in_state_directory "$1" "$root" jobs; then
    record "forbidden $3 is among other jobs' files, which are served only by those jobs' names"
    return 1
  fi
}

# find_pruning AREA: sets $prune to the words that keep find out of all that admit would refuse.
find_pruning() {
  local place name names=()
  prune=()
  for place in "${closed[@]}" "${private[@]}"; do
    [[ -e $place ]] && prune+=(-samefile "$place" -prune -o)
  done
  for name in "${OWN_FOLDERS[@]}"; do names+=(-o -name "$name"); done
  [[ $1 != workdir ]] || names+=(-o -name jobs)
  prune+=(-type d \( -false "${names[@]}" \) -exec test -d '{}/../spool' -a -d '{}/../secrets' \; -prune -o)
}

# search STATE_DIR KEY AREA PATH MOST DEPTH PATTERN WHAT: records of "TYPE MODE SIZE SECONDS NAME", and then an empty one.
search() {
  case $8 in
    expanded) say_expanded "$4" ;;
    held) hold_file "${@:1:4}" "$7" ;;
    *) list_files "$@" ;;
  esac
}

# PATH and all under it that matches find's PATTERN. A link under PATH is not followed, and the record
# after it has its text. WHAT is "all", or "changed", which leaves out a source's files that are as the
# job got them, and all from before the job.
list_files() {
  local root file closed private real prune filter=(-path "$7") given=$1/sources/$2
  if [[ $8 == changed && -f $given ]]; then
    filter+=(\( -newermm "$given" -o -newercc "$given" \))
  elif [[ $8 == changed && -f $1/records/$2/format ]]; then
    filter+=(-newerct "@$(($(stat -c %Y "$1/records/$2/format") - 1))")
  fi
  locate "$@"
  IFS= read -r -d '' real < <(realpath -zm -- "$file")
  admit "$real" "$3" "$4" || return
  [[ -e $real ]] || refresh "${real%/*}"
  [[ -e $real ]] || { record "missing $4: no such file or directory" && return; }
  find_pruning "$3"
  record ok
  # With no TZ, the C library looks at /etc/localtime again for each time that is printed.
  TZ=UTC0 find "$real" ${6:+-maxdepth "$6"} "${prune[@]}" "${filter[@]}" \( -type l -printf 'l %m %s %Ts %P\0t 0 0 0 %l\0' \
    -o -readable -printf '%y %m %s %Ts %P\0' -o -printf '? 0 0 0 %P\0' \) | head -z -n "$5"
  record ''
}

# say_expanded PATH: with its variables filled in. This channel has not read the account's profile, so a
# login shell is asked for them, once.
say_expanded() {
  local entry
  if ((${#login_variables[@]} == 0)); then
    {
      IFS= read -r -d '' _ # the profile's banner
      while IFS= read -r -d '' entry && [[ $entry ]]; do login_variables+=("$entry"); done
    } < <("${SHELL:-/bin/sh}" -l <<<"exec bash -c 'head -c 1 /dev/zero; env -0; head -c 1 /dev/zero'")
  fi
  # An empty variable would turn $SCRATCH/data into /data.
  for entry in "${login_variables[@]}"; do
    [[ $entry == *= && $entry != *=*= && $1 =~ \$\{?"${entry%=}"([^A-Za-z0-9_]|$) ]] || continue
    record "conflict $1 names \$${entry%=}, which is empty on the cluster"
    return
  done
  if expand_path "$1" "${login_variables[@]}"; then record ok "d 0 0 0 $expanded" ''; else record "conflict $expanded"; fi
}

# open_file STATE_DIR KEY AREA PATH: sets $descriptor.
open_file() {
  local root file closed private real
  locate "$@"
  if [[ ! -f $file ]] || ! exec {descriptor}<"$file"; then
    record "missing $4: not a readable file"
    return 1
  fi
  # Judge the file that is open, not the name, which the job may change meanwhile.
  IFS= read -r -d '' real < <(readlink -z "/proc/self/fd/$descriptor")
  admit "${real% (deleted)}" "$3" "$4" && return
  exec {descriptor}<&-
  return 1
}

describe_open() { stat -L -c "$1" "/proc/self/fd/$descriptor"; }

# send_bytes SKIP LEFT MOST: a count, then so many bytes from $descriptor. Sets $count.
send_bytes() {
  local report
  count=$(($2 < 0 ? 0 : $2 > $3 ? $3 : $2))
  record ok "$count"
  { report=$(dd bs=1M iflag=skip_bytes,count_bytes "skip=$1" "count=$count" <&"$descriptor" 2>&1 >&4); } 4>&1
  # The file has shrunk, and the reader would wait for the rest for ever.
  [[ $report == *$'\n'"$count byte"* ]] || exit
}

# part STATE_DIR KEY AREA PATH OFFSET MOST: a count, then so many bytes of a file.
part() {
  local descriptor count
  if [[ $3 == held ]]; then
    held_part "${@:4}"
  elif open_file "$@"; then
    send_bytes "$5" $(($(describe_open %s) - $5)) "$6"
    exec {descriptor}<&-
  fi
}

# bundle STATE_DIR KEY AREA FOLDER PATH...: a record for each of these small files of the folder, an empty one,
# a count, and their bytes. It costs a few processes in all. If one has changed meanwhile, none is sent.
bundle() {
  local root file closed private real parent=. place files before spool reader writer
  local -A barred=()
  [[ ${GATE_VERBS[files / part]} != off ]] || { record "forbidden the site's slipway-gate reads no files" && return; }
  locate "$@"
  for place in "${closed[@]}" "${private[@]}"; do barred[$place]=yes; done
  files=("${@:5}")
  mapfile -d '' files < <(realpath -zm -- "${files[@]/#/"$file/"}")
  for real in "${files[@]}"; do
    # What holds for one file holds for the others in its folder, unless one is barred itself.
    [[ ${real%/*} == "$parent" && -z ${barred[$real]-} ]] || admit "$real" "$3" "$4" || return
    parent=${real%/*}
    [[ -f $real ]] || { record "missing $4: not all are plain files" && return; }
  done
  spool=$(mktemp) || { record "conflict there is no room for a temporary file" && return; }
  exec {reader}<"$spool"
  exec {writer}>"$spool"
  rm -f "$spool"
  if before=$(describe_all) && cat -- "${files[@]}" | head -c 2097152 >&"$writer" && [[ ${PIPESTATUS[0]} == 0 && $before == "$(describe_all)" ]]; then
    record ok
    tr '\n' '\0' <<<"$before"
    record '' "$(stat -L -c %s "/proc/self/fd/$reader")"
    cat <&"$reader"
  else
    record "conflict $4: a file changed while it was read"
  fi
  exec {reader}<&- {writer}>&-
}

describe_all() { stat -c 'f %a %s %Y %i %z' -- "${files[@]}"; }

# hold_file STATE_DIR KEY AREA PATH NAME: keeps a file open as NAME in the area "held", so that all its
# parts are of one version, whatever is renamed into its place.
hold_file() {
  local descriptor name now mode size seconds time
  printf -v now '%(%s)T' -1
  for name in "${!held[@]}"; do ((now - held_when[$name] < 120)) || let_go "$name"; done
  is name "$5" || exit
  open_file "$@" || return
  read -r mode size seconds time < <(describe_open '%a %s %Y %y')
  held[$5]=$descriptor held_as[$5]="$size $time" held_offset[$5]=0 held_when[$5]=$now
  record ok "f $mode $size $seconds " ''
}

# held_part NAME OFFSET MOST: in rising order. Asking for nothing closes the file.
held_part() {
  local now was
  if ! is name "$1" || [[ -z ${held[$1]-} ]] || (($2 < held_offset[$1])); then
    record "missing the file is no longer open"
    return
  fi
  descriptor=${held[$1]} was=${held_as[$1]}
  now=$(describe_open '%s %y')
  # What a log gains at its end changes nothing before.
  if [[ $now != "$was" ]] && ((${now%% *} + 0 <= ${was%% *})); then
    record "conflict a file was rewritten while it was copied: copy it again"
  else
    send_bytes $(($2 - held_offset[$1])) $((${was%% *} - $2)) "$3"
    held_offset[$1]=$(($2 + count))
    printf -v now '%(%s)T' -1
    held_when[$1]=$now
    (($3)) && return
  fi
  let_go "$1"
}

let_go() {
  local descriptor=${held[$1]}
  exec {descriptor}<&-
  unset "held[$1]" "held_as[$1]" "held_offset[$1]" "held_when[$1]"
}

# logs STATE_DIR KEY ELEMENT...: "SIZE PATH" for each log, of all elements if none is named. The
# folder is made when the job starts, and the workload may remove it. NFS tells a file's true size
# only to one who opens it, as wc does.
logs() {
  local element places=()
  for element in "${@:3}"; do places+=("index-$element" "slurm-$element.log"); done
  record ok
  [[ -d $1/jobs/$2/logs ]] || refresh "$1/jobs/$2"
  (($# == 2)) || refresh "$1/jobs/$2/logs"
  (cd "$1/jobs/$2/logs" && find "${places[@]:-.}" -maxdepth 3 -type f -name '*.log' -print0 | wc -c --files0-from=- | tr '\n' '\0')
  record ''
}

# search_attempts PATTERN ELEMENT...: "ELEMENT.ATTEMPT/RECORD:LINE" for each match, in all elements if none is named.
search_attempts() {
  local element number chosen=()
  [[ -d $own/attempts ]] || refresh "$own"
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
    [[ ${attempts[$path]-} || ! -f $path ]] || true <"$path"
    attempts[$path]+=" ${line%%/*}"
  done < <(search_attempts '^std(out|err)=/' "${@:3}")
  while IFS= read -r -d '' line; do
    path=${line#* }
    for attempt in ${attempts[$path]}; do record "${line%% *} $attempt $path"; done
  done < <(((${#attempts[@]})) && record "${!attempts[@]}" | xargs -0 stat -L --printf '%s %n\0' --)
  record ''
}
