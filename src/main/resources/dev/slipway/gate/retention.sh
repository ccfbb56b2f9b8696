# shellcheck shell=bash disable=SC2154 # find_records sets $own
# Removing what is no longer needed. The state directory may be one in which the user has things of her
# own, so nothing goes by its place alone: it must also have a name that Slipway gives.

RUN_NAME='[a-z0-9-]+\.[a-z0-9.-]+\.[0-9a-f]{16}'
UUID_NAME='[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}'
UNFINISHED_NAME="([0-9a-f]{16}\.)?incoming\.([0-9]+(\.[0-9]+)?|$UUID_NAME)"

# named FOLDER REGEX FIND_ARGUMENT...: finds what lies directly in the folder, and has such a name.
named() { find "$1" -mindepth 1 -maxdepth 1 -regextype posix-extended -regex ".*/($2)" "${@:3}"; }

# over DAYS: the argument of find's -mmin for what is older.
over() { echo "+$(($1 ? $1 * 1440 - 1 : 0))"; }

# is_older DAYS FILE FIND_TEST...
is_older() { [[ $(find "$2" -maxdepth 0 -mmin "$(over "$1")" "${@:3}") ]]; }

# remove_named FOLDER REGEX FIND_TEST...
remove_named() {
  local found
  while IFS= read -r -d '' found; do remove_trees "$found"; done < <(named "$@" -print0)
}

# sweep STATE_DIR DAYS CURRENT_INIT: removes what Slipway itself wrote for objects deleted more than
# DAYS ago, stored values that no job has taken, and inits that no job names.
# A directory with anything else in it stays.
sweep() (
  local key own folder init
  cd "$1" || return
  while IFS= read -r key; do
    find_records . "$key"
    remove_trees "$own" "secrets/$key" "spool/$key"
    find "jobs/$key/logs" -regextype posix-extended -type f -regex '.*/logs/@LOG_NAMES@' -delete
    find "jobs/$key/logs" -depth -type d -empty -delete
    rmdir "jobs/$key"
    rm -f "deleted/$key"
  done < <(named deleted "$RUN_NAME" -type f -mmin "$(over "$2")" -printf '%f\n')
  find secrets/_stored -type f -mmin "$(over 30)" -delete
  for folder in . init; do remove_named "$folder" "$UNFINISHED_NAME" -mmin +60; done
  while IFS= read -r init; do
    printf '%s\0' records/*/batch jobs/*/.slipway/batch | xargs -0 grep --devices=skip -lsF "$init" | grep -q . ||
      rm -rf "$init"
  done < <(named init '[0-9a-f]{16}' ! -name "$3" -mmin "$(over "$2")")
)

# sweep_sources STATE_DIR DAYS HEX...: for runs that were deleted DAYS ago, or were never staged.
sweep_sources() {
  local -x LC_ALL=C
  local key keys continued folder
  continued=$(find "$1/jobs" -mindepth 2 -maxdepth 2 -name source -type l -printf '%l\n')
  mapfile -t keys < <(named "$1/sources" "$RUN_NAME" -printf '%f\n')
  for key in "${keys[@]}"; do
    [[ $continued != *"/jobs/$key/source"* ]] || continue
    if [[ -e $1/deleted/$key ]]; then
      is_older "$2" "$1/deleted/$key"
    else
      [[ ! -e $1/records/$key ]] && is_older "$2" "$1/sources/$key" -mmin +60
    fi && remove_source "$1" "$key"
  done
  for folder in sources secrets builds; do remove_named "$1/$folder" "$UNFINISHED_NAME" -cmin +60; done
  sweep_builds "$1" "$2"
  sweep_snapshots "$@"
}

# sweep_builds STATE_DIR DAYS: removes those that no live job names, and none has used for DAYS.
sweep_builds() {
  local namespace build
  grep -rzhs --devices=skip --include='built.*' '^SLIPWAY_BUILD=' "$1/secrets" | sed -z 's|^[^=]*=\(.*\)/[0-9]*/out$|\1/used|' |
    xargs -0r touch -c --
  for namespace in "$1"/builds/*; do
    while IFS= read -r -d '' build; do
      is_older "$2" "$build/used" -mmin +60 && mv -T "$build" "$1/builds/incoming.$BASHPID" && remove_trees "$1/builds/incoming.$BASHPID"
    done < <(named "$namespace" '[0-9a-f]{32}' -print0)
  done
}

# sweep_snapshots STATE_DIR DAYS HEX...: removes those that nothing has named for DAYS, and then the
# packs that none needs. The HEXs are those that objects name. What an upload has just left is spared.
sweep_snapshots() (
  local file hex old=(-mmin "$(over "$2")" -mmin +60 -printf '%f\n')
  cd "$1/snapshots" || return 0
  for hex in "${@:3}"; do printf '%s.ranges\0' "$hex"; done | xargs -0r touch -c --
  while IFS= read -r file; do
    grep -rqsxF --exclude-dir='incoming.*' --exclude='*.sums' "sha256:${file%.*}" "$1/sources" || rm -f "$file"
  done < <(named . '[0-9a-f]{64}\.ranges' "${old[@]}")
  named . "$UUID_NAME\.pack" "${old[@]}" | remove_unnamed
  remove_named . "$UNFINISHED_NAME" -mmin +60
)

# purge STATE_DIR: sweeps as if every run had been deleted long ago, and then removes what runs share.
purge() {
  local queue own run folder marks=() tries=0
  # Slurm lists a job for a moment after it has recorded its end.
  while queue=$(slurm squeue --me --all --noheader --format=%o 2>&1) || refuse "$queue"; do
    [[ $'\n'$queue == *$'\n'"$1"/@(records|jobs)/* ]] || break
    ((++tries < 5)) || refuse "Slurm still has a job of Slipway's for this account"
    sleep "$tries"
  done
  for own in "$1"/records/*/format "$1"/jobs/*/.slipway/format; do
    own=${own%/*} run=${own%/.slipway} run=${run##*/}
    [[ $run =~ ^$RUN_NAME$ ]] || continue
    [[ -e $own/start || -e $own/verdict || -e $own/orphaned || -e $1/deleted/$run ]] || refuse "the run $run is yet to be submitted"
    marks+=("$1/deleted/$run")
  done
  echo ok
  ((${#marks[@]} == 0)) || printf '%s\0' "${marks[@]}" | xargs -0 touch -d yesterday
  # The second sweep takes the sources in which other runs had continued.
  sweep_sources "$1" 0
  sweep_sources "$1" 0
  sweep "$1" 0 none
  remove_named "$1/init" '[0-9a-f]{16}'
  remove_named "$1/snapshots" "[0-9a-f]{64}\.ranges|$UUID_NAME\.(pack|index)|$UNFINISHED_NAME"
  for folder in "$1"/builds/*; do remove_named "$folder" '[0-9a-f]{32}'; done
  for folder in "$1"/images{,/configs,/locks,/tags}; do remove_named "$folder" 'sha256-[0-9a-f]{64}-[^/]*|[0-9a-f]{64}'; done
  remove_trees "$1/secrets/_stored"
  rmdir "$1"/{builds/*,images/{configs,locks,tags}} "$1"/{builds,deleted,images,init,jobs,records,secrets,snapshots,sources,spool} "$1"
  true
} 2>/dev/null
