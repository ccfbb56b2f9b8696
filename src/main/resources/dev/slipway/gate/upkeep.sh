# shellcheck shell=bash disable=SC2154 # expand_path sets $expanded, and main $forced
# Getting to know a login, and keeping its state directory in order.

ping() { true; }

# probe STATE_DIR INIT_DIGEST
probe() {
  local program
  expand_path "$1" || { say error "stateDir $expanded" && return; }
  try mkdir -p "$expanded"/{jobs,records,secrets,spool,init,deleted} || return
  try chmod 700 "$expanded"/{jobs,records,secrets,spool,init,deleted} || return
  say stateDir "$(cd "$expanded" && pwd)"
  say user "$(id -un)"
  say system "$(uname -s)"
  say release "$(uname -r)"
  say hostName "$(hostname -f 2>/dev/null || uname -n)"
  say slurmVersion "$(sbatch --version 2>/dev/null)"
  say slurmCluster "$(cluster_in_use)"
  say programs "$(
    for program in apptainer singularity podman podman-hpc ch-run; do
      command -v "$program" >/dev/null && echo "$program"
    done
    srun --help 2>/dev/null | grep -q -e --container-image && echo pyxis
  )"
  say forcedGate "$([[ -z $forced ]] || sha256sum <"$0")"
  say verbs "${!GATE_VERBS[*]}"
  say revisions "$(list_revisions)"
  if intact "$expanded/init/$2"; then
    say init intact
  fi
}

# From the configuration file, since the controller may be away.
cluster_in_use() {
  [[ ${SLURM_CLUSTERS-} ]] && echo "$SLURM_CLUSTERS" && return
  sed -n 's/^ *ClusterName *= *\([^ #]*\).*/\1/Ip' ${SLURM_CONF:+"$SLURM_CONF"} /etc/slurm/slurm.conf /run/slurm/conf/slurm.conf | head -n 1
}

intact() { (cd "$1" && sha256sum --check --quiet SHA256SUMS) >/dev/null 2>&1; }

# install_init DIRECTORY, from a compressed tar archive. Another login of the account may have just
# put its copy there, and jobs may be running it, so a copy that is there is only mended.
install_init() {
  local incoming=$1.incoming.$BASHPID
  try unpack "$incoming" --gzip && {
    intact "$incoming" || { say error "the init's checksums are wrong after the copy" && false; }
  } && {
    mv -T "$incoming" "$1" || try mend "$1" "$incoming"
  }
  rm -rf "$incoming"
}

# mend DIRECTORY WHOLE_COPY: takes each file that is missing or differs from the copy, by a rename.
mend() {
  local file
  [[ -d $1 ]] || { rm -f "$1" && mkdir "$1"; } || return
  while IFS= read -r file; do
    [[ ! -d $1/$file ]] || rm -rf "${1:?}/$file"
    mkdir -p "$(dirname "$1/$file")" && mv -fT "$2/$file" "$1/$file" || return
  done < <(cd "$1" && LC_ALL=C sha256sum --check --quiet "$2/SHA256SUMS" 2>/dev/null | sed -n 's/: FAILED.*//p' && echo SHA256SUMS)
  intact "$1"
}

# older_than DAYS FIND_ARGUMENT...
older_than() { find "${@:2}" -mmin "+$(($1 ? $1 * 1440 - 1 : 0))"; }

# owners STATE_DIR OWNER: "KEY NAME ORPHANED" for each run of that owner that is not deleted.
owners() {
  local LC_ALL=C own key content orphaned
  printf 'owners\0'
  for own in "$1"/records/*; do
    key=${own##*/} orphaned=no
    if ! is name "$key" || [[ -e $1/deleted/$key ]] || ! read_record "$own/owner" 1024; then continue; fi
    [[ $content =~ ^installation="$2".name=([a-z0-9.-]+) ]] || continue
    [[ -e $own/orphaned ]] && orphaned=yes
    echo "$key ${BASH_REMATCH[1]} $orphaned"
  done
  printf '\0'
}

# sweep STATE_DIR DAYS CURRENT_INIT: removes what Slipway itself wrote for objects deleted more than
# DAYS ago, stored values that no job has taken, and inits that no job names.
# A directory with anything else in it stays.
sweep() (
  local mark key own init
  cd "$1" || return
  while IFS= read -r mark; do
    key=${mark#deleted/}
    is name "$key" || continue
    find_records . "$key"
    remove_trees "$own" "secrets/$key" "spool/$key"
    find "jobs/$key/logs" -regextype posix-extended -type f -regex '.*/logs/@LOG_NAMES@' -delete
    find "jobs/$key/logs" -depth -type d -empty -delete
    rmdir "jobs/$key"
    rm -f "$mark"
  done < <(older_than "$2" deleted -type f)
  [[ ! -d secrets/_stored ]] || older_than 30 secrets/_stored -type f | xargs -r rm -f
  find . init -mindepth 1 -maxdepth 1 -name '*incoming.*' -mmin +60 -exec rm -rf {} +
  while IFS= read -r init; do
    printf '%s\0' records/*/batch jobs/*/.slipway/batch | xargs -0 grep --devices=skip -lsF "$init" | grep -q . ||
      rm -rf "$init"
  done < <(older_than "$2" init -mindepth 1 -maxdepth 1 ! -name "$3" ! -name '*incoming.*')
)

# purge STATE_DIR: sweeps as if every run had been deleted long ago, and then removes what runs share.
# The directory may be one in which the user has things of her own, so nothing goes by its place alone.
purge() {
  local queue own run marks=() tries=0
  # Slurm lists a job for a moment after it has recorded its end.
  while queue=$(slurm squeue --me --all --noheader --format=%o 2>&1) || refuse "$queue"; do
    [[ $'\n'$queue == *$'\n'"$1"/@(records|jobs)/* ]] || break
    ((++tries < 5)) || refuse "Slurm still has a job of Slipway's for this account"
    sleep "$tries"
  done
  for own in "$1"/records/*/format "$1"/jobs/*/.slipway/format; do
    own=${own%/*} run=${own%/.slipway} run=${run##*/}
    [[ -e $own/start || -e $own/verdict || -e $own/orphaned || -e $1/deleted/$run ]] || refuse "the run $run is yet to be submitted"
    marks+=("$1/deleted/$run")
  done
  echo ok
  ((${#marks[@]} == 0)) || printf '%s\0' "${marks[@]}" | xargs -0 touch -d yesterday
  # The second sweep takes the sources in which other runs had continued.
  sweep_sources "$1" 0
  sweep_sources "$1" 0
  sweep "$1" 0 none
  while IFS= read -r -d '' own; do
    remove_trees "$own"
  done < <(find "$1"/{builds/*,images,init,snapshots,secrets/_stored} -mindepth 1 -maxdepth 1 -regextype posix-extended -regex '.*/[^/]*[0-9a-f]{12}[^/]*' -print0)
  rmdir "$1"/{builds/*,secrets/_stored} "$1"/{builds,deleted,images,init,jobs,records,secrets,snapshots,sources,spool} "$1"
  true
} 2>/dev/null
