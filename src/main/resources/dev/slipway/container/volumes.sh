# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# ConfigMaps, Secrets and scratch directories at their mount paths. The class Volumes writes
# prepare_volumes, which calls these.

# shellcheck disable=SC2016 # the text itself
with_index() { printf %s "${1//'$(SLURM_ARRAY_TASK_ID)'/$element}"; }

# mount_files FOLDER SUB_PATH TARGET executable|'' INDEXED...: a source with no keys is an empty folder.
# An element has a copy of its own, where some of the files name its index.
mount_files() {
  local folder=$secrets/$1 file
  [[ -e $folder/$2 ]] || (umask 077 && mkdir -p "$folder/$2") || fail "$folder/$2 cannot be made"
  [[ -z $4 ]] || chmod -R u+x "$folder"
  if (($# > 4)); then
    cp -RTp "$folder" "$folder.$element" || fail "$folder cannot be copied"
    for file in "${@:5}"; do with_index "$(<"$folder/$file")" >"$folder.$element/$file"; done
    folder+=.$element
  fi
  mount_sources+=("$folder${2:+/$2}") mount_targets+=("$3") mount_modes+=(ro)
}

# make_mount_source POSITION: of one of the job's own mounts, whose path has been expanded.
make_mount_source() {
  [[ -e ${mount_sources[$1]} ]] || mkdir -p "${mount_sources[$1]}" || fail "the path ${mount_sources[$1]} cannot be made"
}

# narrow_mount_source POSITION SUB_PATH: no link in it may lead out.
narrow_mount_source() {
  local whole part
  [[ -d ${mount_sources[$1]} ]] || fail "the path ${mount_sources[$1]}, which is to be mounted, does not exist"
  whole=$(realpath -- "${mount_sources[$1]}")
  part=$(realpath --canonicalize-missing -- "$whole/$(with_index "$2")")
  [[ $part/ == "${whole%/}"/* ]] || fail "the subPath $2 leads out of ${mount_sources[$1]}"
  mount_sources[$1]=$part
  make_mount_source "$1"
}

# name_scratch memory|'' [NAME [SUB_PATH]]: sets $scratch. A name is new at each start of the tasks, so it is always empty.
name_scratch() {
  scratch=${SLURM_TMPDIR:-${TMPDIR:-/tmp}}
  [[ -z $1 ]] || scratch=/dev/shm
  scratch+=/slipway-scratch.$scratch_token.${2:-${slipway_container#.}_$((++scratch_count))}
  printf '%s\0' "$scratch" ${3:+"$scratch/$3"} >>"$attempt/scratch"
  scratch+=${3:+/$3}
}

# mount_scratch TARGET memory|'' [NAME [SUB_PATH]]
mount_scratch() {
  local scratch
  name_scratch "${@:2}"
  mount_sources+=("$scratch") mount_targets+=("$1") mount_modes+=(rw)
}

is_on_one_node() { [[ -z $attempt_nodes && ${SLURM_JOB_NUM_NODES:-1} == 1 ]]; }

# with_scratch SECONDS COMMAND...: runs it on each node, with the scratch directories as its last arguments.
# On several nodes that takes a step of its own, as Pyxis mounts before anything of a task has run.
with_scratch() {
  local paths seconds=$1
  shift
  mapfile -d '' paths <"$attempt/scratch"
  "$@" "${paths[@]}" </dev/null || return
  is_on_one_node || timeout -k 5 "$seconds" srun --overlap "${srun_args[@]}" "$@" "${paths[@]}" </dev/null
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
