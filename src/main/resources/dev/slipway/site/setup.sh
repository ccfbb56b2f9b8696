# shellcheck shell=bash disable=SC2154 # expand_path sets $expanded
# Getting to know a login, and keeping its state directory in order.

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
  say programs "$(
    for program in apptainer singularity podman ch-run; do
      command -v "$program" >/dev/null && echo "$program"
    done
    srun --help 2>/dev/null | grep -q -e --container-image && echo pyxis
  )"
  if intact "$expanded/init/$2"; then
    say init intact
  fi
}

intact() { (cd "$1" && sha256sum --check --quiet SHA256SUMS) >/dev/null 2>&1; }

# install_init DIRECTORY, from a compressed tar archive on standard input. Another login of the account
# may have just put its copy there, and jobs may be running it, so only a damaged one is removed.
install_init() {
  local incoming=$1.incoming.$$
  try mkdir -p "$incoming" && try tar -xzf - -C "$incoming" && {
    intact "$incoming" || { say error "the init's checksums are wrong after the copy" && false; }
  } && {
    mv -T "$incoming" "$1" 2>/dev/null || intact "$1" ||
      { rm -rf "$1" && mv -T "$incoming" "$1"; } 2>/dev/null || try intact "$1"
  }
  rm -rf "$incoming"
}

# sweep STATE_DIR DAYS CURRENT_INIT: removes what Slipway itself wrote for objects deleted more than
# DAYS ago, and inits that no job names. A directory with anything else in it stays.
sweep() {
  local age=$(($2 * 1440 - 1)) mark key init
  cd "$1" || return
  ((age < 0)) && age=0
  while IFS= read -r mark; do
    key=${mark#deleted/}
    rm -rf "records/$key" "secrets/$key" "spool/$key"
    find "jobs/$key/logs" -regextype posix-extended -type f \
      -regex '.*/logs/(slurm(-[0-9]+)?|(index-[0-9]+/)?attempt-[0-9]+/(rank-[0-9]+[^/]*|service))\.log' -delete
    find "jobs/$key/logs" -depth -type d -empty -delete
    rmdir "jobs/$key"
    rm -f "$mark"
  done < <(find deleted -type f -mmin "+$age") 2>/dev/null
  find . init -mindepth 1 -maxdepth 1 -name '*incoming.*' -mmin +60 -exec rm -rf {} +
  while IFS= read -r init; do
    printf '%s\0' records/*/batch | xargs -0 grep -lsF "$init" | grep -q . || rm -rf "$init"
  done < <(find init -mindepth 1 -maxdepth 1 ! -name "$3" ! -name '*incoming.*' -mmin "+$age")
}
