# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# ConfigMaps, Secrets and scratch directories at their mount paths. The class Volumes writes
# prepare_volumes, which calls these.

# mount_files PATH_AMONG_SECRETS TARGET [executable]: a source with no keys is an empty folder.
mount_files() {
  [[ -e $secrets/$1 ]] || (umask 077 && mkdir -p "$secrets/$1") || fail "$secrets/$1 cannot be made"
  [[ -z $3 ]] || chmod -R u+x "$secrets/$1"
  mount_sources+=("$secrets/$1") mount_targets+=("$2") mount_modes+=(ro)
}

# make_mount_source POSITION: of one of the job's own mounts, whose path has been expanded.
make_mount_source() {
  [[ -e ${mount_sources[$1]} ]] || mkdir -p "${mount_sources[$1]}" || fail "the path ${mount_sources[$1]} cannot be made"
}

# mount_scratch TARGET [memory]: the name is new at each start of the tasks, so it is always empty.
mount_scratch() {
  local parent=${SLURM_TMPDIR:-${TMPDIR:-/tmp}} path
  [[ -z $2 ]] || parent=/dev/shm
  path=$(mktemp --dry-run "$parent/slipway-scratch.XXXXXXXXXXXX") || fail "no scratch directory can be named in $parent"
  printf '%s\0' "$path" >>"$attempt/scratch"
  mount_sources+=("$path") mount_targets+=("$1") mount_modes+=(rw)
}

# with_scratch SECONDS COMMAND...: runs it on each node, with the scratch directories as its last arguments.
# On several nodes that takes a step of its own, as Pyxis mounts before anything of a task has run.
with_scratch() {
  local paths seconds=$1
  shift
  mapfile -d '' paths <"$attempt/scratch"
  "$@" "${paths[@]}" </dev/null || return
  [[ -z $attempt_nodes && ${SLURM_JOB_NUM_NODES:-1} == 1 ]] ||
    timeout -k 5 "$seconds" srun --overlap "${srun_args[@]}" "$@" "${paths[@]}" </dev/null
}

# Several tasks may make one directory, and another user must not have made it first.
make_scratch() {
  [[ -e $attempt/scratch ]] || return 0
  # shellcheck disable=SC2016 # for the inner shell
  with_scratch 600 sh -c 'for path; do mkdir -p -m 700 "$path" && [ -O "$path" ] && [ ! -L "$path" ] || exit; done' sh ||
    fail "the scratch directories cannot be made on every node"
}

# Slurm starts no step in a job that it is ending, and a dead node answers none, so other nodes may keep theirs.
remove_scratch() {
  srun_args=("${step_args[@]}" "${srun_args[@]}")
  with_scratch 30 sh -c 'chmod -R u+rwX "$@"; rm -rf "$@"; exit 0' sh 2>/dev/null
  rm -f "$attempt/scratch"
}
