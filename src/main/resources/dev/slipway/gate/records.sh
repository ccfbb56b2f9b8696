# shellcheck shell=bash disable=SC2154 # protocol.sh has $said
# Reading a run's records. A workload can put anything in their place, so none is opened unless it is
# a plain file, and none is read past a bound. What they mean is for the class Records to say.

# find_records STATE_DIR KEY: sets $own to the run's records, in format 2 or else in format 1.
find_records() {
  own=$1/records/$2
  [[ -d $own || ! -d $1/jobs/$2/.slipway ]] || own=$1/jobs/$2/.slipway
}

# read_record FILE MOST_BYTES: sets $content to one byte more, if there is. Fails if it cannot be read.
read_record() { content= && [[ -f $1 && -r $1 ]] && { IFS= read -r -d '' -n "$(($2 + 1))" content <"$1" || true; }; }

# say_record NAME FILE MOST_BYTES: its content if it is there, or else that it is damaged.
say_record() {
  local content
  [[ -e $2 || -L $2 ]] || return 0
  if read_record "$2" "$3" && ((${#content} <= $3)); then
    say "$1" "$content"
  elif [[ -e $2 || -L $2 ]]; then
    say damaged "${2#"$own"/}"
  fi
}

# latest_attempt ELEMENT: sets $attempt to the name of its latest attempt, if it has one.
latest_attempt() {
  local candidate number latest=-1
  attempt=
  for candidate in "$own/attempts/$1".*; do
    number=${candidate##*.}
    is number "$number" && ((number > latest)) && latest=$number attempt=$1.$number
  done
}

# say_earlier_attempts NUMBER: the 19 before that one. They only inform, so a damaged one is cut.
say_earlier_attempts() {
  local number=$1 found='' count=0
  while ((--number >= 0 && count < 19 && $1 - number < 1000)); do
    read_record "$own/attempts/job.$number/started" 16384 || continue
    say "started.$number" "$content"
    read_record "$own/attempts/job.$number/ended" 4096 && say "ended.$number" "$content"
    found=$number$'\n'$found count=$((count + 1))
  done
  say earlier "$found"
}

# The latest submission claim, and the answers to the last few.
say_claims() {
  local claim=0 number
  while [[ -e $own/submit.$((claim + 1)) ]]; do claim=$((claim + 1)); done
  say claims "$claim"
  say_record claim "$own/submit.$claim" 1024
  [[ -e $own/returned.$claim ]] && say returned
  for ((number = claim; number > 0 && number > claim - 8; number--)); do
    say_record "answer.$number" "$own/submit.$number.answer" 16384
  done
}

# say_names NAME DIRECTORY MOST_BYTES: the names in it, each on a line. The last may be cut.
say_names() {
  [[ ! -d $2 ]] || say "$1" "$(find "$2/" -mindepth 1 -maxdepth 1 -printf '%f\n' | head -c "$3")"
}

# Sets $attempt to that of the first element to fail, or else to any.
say_array() {
  local content
  say_record indices "$own/indices" 524288
  say_names results "$own/results" 1048576
  # After the results, so that an allocation that is over has had its say.
  [[ ! -e $own/elements ]] || say_tally
  say_names usageNames "$own/usage" 8388608
  read_record "$own/first-failure" 64
  attempt=${content%$'\n'}
  is name "$attempt" || attempt=$(find "$own/attempts/" -mindepth 1 -printf %f -quit)
}

# Before the attempt, so that a turn that is over has all of its records.
say_turn() {
  say_record allocation "$own/allocation" 1024
  read_record "$own/turn" 1024 && say turn "$content"
  [[ ! -e $own/cancel ]] || say cancelled
}

# It is replaced by renaming, which can spoil a read on NFS.
say_tally() {
  refresh "$own"
  { read_record "$own/tally" 32768 && [[ $content ]]; } || read_record "$own/tally" 32768
  say tally "$content"
}

# look STATE_DIR KEY
look() {
  local LC_ALL=C own attempt content
  find_records "$1" "$2"
  refresh "$own"
  [[ -e $1/deleted/$2 ]] && say deleted
  [[ -e $1/secrets/$2 ]] && say secrets
  [[ -e $own/suspend || -e $own/resuming ]] && say suspended
  say_record format "$own/format" 16
  read_record "$own/owner" 1024 && say owner "$content"
  [[ ! -L $own/image-digest ]] || say image "$(readlink "$own/image-digest")"
  say_claims
  say_options
  say_record start "$own/start" 64
  read_record "$1/sources/$2" 128 && say origin "$content"
  say_record verdict "$own/verdict" 16384
  [[ ! -e $own/allocation ]] || say_turn
  say_names causeNames "$own/causes" 8388608
  if [[ -e $own/indices || -L $own/indices ]]; then say_array; else latest_attempt job; fi
  [[ $attempt ]] || return 0
  refresh "$own/attempts/$attempt"
  say attempt "${attempt##*.}"
  say element "${attempt%.*}"
  [[ $attempt != job.[1-9]* ]] || say_earlier_attempts "${attempt##*.}"
  read_record "$own/unhandled" 256 && say unhandled "$content"
  say_record started "$own/attempts/$attempt/started" 65536
  say_record ended "$own/attempts/$attempt/ended" 16384
  # These two only inform, so a damaged one is cut or passed over.
  read_record "$own/attempts/$attempt/coordinator" 300 && say coordinator "$content"
  read_record "$own/attempts/$attempt/tail" 4096 && say tail "${content:0:4096}"
}

# The keys of the jobs that have news.
list_spool() {
  local LC_ALL=C IFS=$'\n' keys=("$1"/spool/*)
  ((${#keys[@]} == 0)) || refresh "$1/spool"
  keys=("${keys[@]:0:50000}")
  say keys "${keys[*]##*/}"
}

# clear_spool STATE_DIR KEY...: before the look, so that news which comes during it is not lost.
clear_spool() {
  local key marks=()
  for key in "${@:2}"; do [[ -e $1/spool/$key ]] && marks+=("$1/spool/$key"); done
  ((${#marks[@]} == 0)) || rm -rf "${marks[@]}"
}
