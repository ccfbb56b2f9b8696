# shellcheck shell=bash disable=SC2154 # expand_path sets $expanded, and find_records $own
# Changing a run's directory. No call here asks anything of Slurm.

# write_record FILE TEXT: takes the place of whatever is there, since opening a FIFO would wait for ever.
write_record() {
  [[ ! -L $1 && (-f $1 || ! -e $1) ]] || rm -rf "$1"
  printf %s "$2" >"$1"
}

is_staged() { [[ -e $1/records/$2 || -e $1/jobs/$2/.slipway || -e $1/deleted/$2 ]]; }

# stage STATE_DIR INIT_DIR KEY..., from a tar archive. A run's records appear whole or not at all, and
# last; a run that is there in either format is never touched.
stage() {
  local state=$1 incoming=$1/incoming.$BASHPID.$RANDOM part
  if [[ ! -e $2/SHA256SUMS || ! -d $state/jobs || ! -d $state/records || ! -d $state/secrets ]]; then
    payload >/dev/null
    say unprepared
    return
  fi
  if (umask 077 && try unpack "$incoming" --touch); then
    for part in jobs secrets records; do move_in "$part" "${@:3}" || break; done
    drop_stored_values "${@:3}"
  fi
  rm -rf "$incoming"
}

# drop_stored_values KEY...: a staged run has its own copy of those that its secrets list.
drop_stored_values() {
  local key name
  for key; do
    if [[ ! -f $state/secrets/$key/stored ]] || ! is_staged "$state" "$key"; then continue; fi
    while read -r name; do is name "$name" && rm -f "$state/secrets/_stored/$name"; done <"$state/secrets/$key/stored"
  done
}

# move_in PART KEY... Some releases of mv fail when they skip a directory that is there, which is no failure here.
move_in() {
  local key moved new=()
  for key in "${@:2}"; do
    is_staged "$state" "$key" || [[ ! -d $incoming/$1/$key ]] || new+=("$incoming/$1/$key")
  done
  ((${#new[@]} == 0)) || mv -n -t "$state/$1" "${new[@]}" && return
  for moved in "${new[@]}"; do
    [[ -d $state/$1/${moved##*/} ]] || try mv -t "$state/$1" "$moved" || return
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
mark() {
  local own
  find_records "$1" "$2"
  case $3 in
    cancel) claim_start "$own" none ;&
    suspend) write_record "$own/$3" '' ;;
  esac
  look "$1" "$2"
}

remove_secrets() { [[ ! -e $1/secrets/$2 ]] || try remove_trees "$1/secrets/$2"; }

# finish STATE_DIR KEY VERDICT. On a full disk the verdict goes unrecorded, but the secrets go.
finish() {
  local own
  find_records "$1" "$2"
  [[ -f $own/verdict && -s $own/verdict ]] || write_record "$own/verdict" "$3"
  claim_start "$own" none
  remove_secrets "$1" "$2"
  look "$1" "$2"
}

# discard STATE_DIR KEY
discard() {
  local own
  find_records "$1" "$2"
  write_record "$1/deleted/$2" ''
  claim_start "$own" none
  remove_secrets "$1" "$2"
  clear_spool "$1" "$2"
  look "$1" "$2"
}

# disown_run STATE_DIR KEY DAYS: tidies a run that has no object and nothing in Slurm. Its run id is
# spent only after DAYS, since the object may yet be restored from a backup.
disown_run() {
  local own
  find_records "$1" "$2"
  if [[ ! -e $own/submit.1 && ! -e $own/start ]]; then
    try remove_trees "$own"
    rmdir "$1/jobs/$2"
  elif [[ ! -e $own/orphaned ]]; then
    claim_start "$own" none
    write_record "$own/orphaned" ''
  fi
  ! is_older "$3" "$own/orphaned" || mv -T "$own/orphaned" "$1/deleted/$2"
  remove_secrets "$1" "$2"
  clear_spool "$1" "$2"
  look "$1" "$2"
}

# reclaim STATE_DIR KEY: the run has an object again.
reclaim() {
  rm -rf "$1/records/$2/orphaned"
  look "$1" "$2"
}
