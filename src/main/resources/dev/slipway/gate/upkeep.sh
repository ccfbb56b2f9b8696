# shellcheck shell=bash disable=SC2154 # expand_path sets $expanded, and main $forced
# Getting to know a login and its runs, and keeping its init whole.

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
