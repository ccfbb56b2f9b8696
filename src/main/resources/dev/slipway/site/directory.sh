# shellcheck shell=bash disable=SC2154 # expand_path sets $expanded
# Job directories. No call here asks anything of Slurm.

# look STATE_DIR KEY
look() {
  local own=$1/records/$2 claim=0 attempt number latest=-1
  [[ -e $1/deleted/$2 ]] && say deleted
  [[ -e $1/secrets/$2 ]] && say secrets
  say_file format "$own/format"
  [[ -e $own/suspend || -e $own/resuming ]] && say suspended
  while [[ -e $own/submit.$((claim + 1)) ]]; do
    claim=$((claim + 1))
    say_file "answer.$claim" "$own/submit.$claim.answer"
  done
  say claims "$claim"
  say_file claim "$own/submit.$claim"
  say_file start "$own/start"
  say_file verdict "$own/verdict"
  if [[ -e $own/indices ]]; then
    say_file indices "$own/indices"
    say results "$(ls -U "$own/results" 2>/dev/null)"
    if [[ -s $own/first-failure ]]; then
      read -r attempt <"$own/first-failure"
    else
      attempt=$(find "$own/attempts" -mindepth 1 -printf %f -quit 2>/dev/null)
    fi
  else
    for number in "$own"/attempts/job.*; do
      number=${number##*.}
      [[ $number != '*' ]] && ((number > latest)) && latest=$number attempt=job.$number
    done
  fi
  if [[ ${attempt-} ]]; then
    say attempt "${attempt##*.}"
    for number in started ended coordinator tail; do
      say_file "$number" "$own/attempts/$attempt/$number"
    done
  fi
}

# The keys of the jobs that have news.
list_spool() { say keys "$(ls -U "$1/spool" 2>/dev/null)"; }

# clear_spool FILE...: before the look, so that news which comes during it is not lost.
clear_spool() { rm -f "$@"; }

# stage STATE_DIR INIT_DIR KEY..., from a tar archive on standard input. A directory appears
# whole or not at all, and one that is there is never touched.
stage() {
  local state=$1 incoming=$1/incoming.$$.$RANDOM key jobs=() secrets=()
  if [[ ! -e $2/SHA256SUMS || ! -d $state/jobs || ! -d $state/secrets ]]; then
    say unprepared
  elif try mkdir -m 700 "$incoming" && (umask 077 && try tar -xmf - -C "$incoming"); then
    for key in "${@:3}"; do
      [[ -e $state/records/$key || -e $state/deleted/$key ]] && continue
      mkdir -p "$state/jobs/$key"
      jobs+=("$incoming/records/$key")
      [[ -d $incoming/secrets/$key ]] && secrets+=("$incoming/secrets/$key")
    done
    { ((${#secrets[@]} == 0)) || move_new "$state/secrets" "${secrets[@]}"; } &&
      { ((${#jobs[@]} == 0)) || move_new "$state/records" "${jobs[@]}"; }
    rm -rf "$incoming"
    return
  fi
  rm -rf "$incoming"
  cat >/dev/null
}

# Some releases of mv fail when they skip a directory that is there, which is no failure here.
move_new() {
  local moved
  mv -n -t "$@" 2>/dev/null && return
  for moved in "${@:2}"; do
    [[ -d $1/${moved##*/} ]] || try mv -t "$1" "$moved" || return
  done
}

# fetch WORKING_DIR PATH MOST_BYTES
fetch() {
  local directory
  if ! { expand_path "$1" && directory=$expanded && expand_path "$2"; }; then
    say missing "$expanded"
    return
  fi
  [[ $expanded == /* ]] || expanded=$directory/$expanded
  if [[ -f $expanded && -r $expanded ]]; then
    say script "$(head -c "$3" "$expanded" | base64)"
  else
    say missing "the script $expanded does not exist or cannot be read"
  fi
}

# mark STATE_DIR KEY cancel|suspend: tells the batch script why it is about to be stopped.
# It looks too, since the tasks may have begun after the order was given.
mark() {
  local own=$1/records/$2
  [[ $3 == cancel ]] && claim_start "$own" none
  : >"$own/$3"
  look "$1" "$2"
} 2>/dev/null

# finish STATE_DIR KEY VERDICT. On a full disk the verdict goes unrecorded, but the secrets go.
finish() {
  local own=$1/records/$2
  {
    [[ -s $own/verdict ]] || printf %s "$3" >"$own/verdict"
    claim_start "$own" none
  } 2>/dev/null
  [[ ! -e $1/secrets/$2 ]] || try rm -rf "$1/secrets/$2"
}

# discard STATE_DIR KEY
discard() {
  {
    : >"$1/deleted/$2"
    claim_start "$1/records/$2" none
  } 2>/dev/null
  [[ ! -e $1/secrets/$2 && ! -e $1/spool/$2 ]] || try rm -rf "$1/secrets/$2" "$1/spool/$2"
}
