# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# What the runtimes share. Each defines prepare_runtime, which sets `container` to the words that
# stand between srun's options and the init.

# An image's variables beat the login's, but not these, which tell a task who and where it is.
is_slurms() { [[ $1 =~ ^(SLURM|SRUN_|PMIX?_|SLIPWAY_)|_VISIBLE_DEVICES$|^(GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK)$ && $1 != NVIDIA_* ]]; }

need_program() {
  command -v "$1" >/dev/null || fail "$1 is not on the PATH of ${SLURMD_NODENAME-this node}; load it in setup, or set the cluster's runtime"
}

# Apptainer shows these unasked, and so must the others.
share_home_and_tmp() {
  local path
  for path in "$HOME" /tmp /var/tmp "${TMPDIR-}"; do
    [[ -d $path && $path == /?* ]] && share "$path"
  done
  return 0
}

# The image cannot hold these, since they must match the node's driver. Both directories are tried,
# because distributions differ in which of them the loader searches.
share_nvidia_driver() {
  local library place
  [[ -e /dev/nvidiactl ]] || return 0
  while read -r library; do
    for place in /usr/lib /usr/lib64; do
      mount_sources+=("$library") mount_targets+=("$place/${library##*/}") mount_modes+=(ro)
    done
  done < <(PATH=$PATH:/sbin ldconfig -p | awk '$1 ~ /^lib(cuda|cudadebugger|nvidia-[a-z0-9-]+|nvcuvid)\.so/ && /64/ {print $NF}')
}

# Sets `binds` to SOURCE:TARGET:MODE, parents before their children. The first to name a target has it.
list_binds() {
  local i target
  local -A taken=()
  binds=()
  for i in "${!mount_sources[@]}"; do
    target=$(realpath --canonicalize-missing --no-symlinks -- "${mount_targets[i]}")
    [[ ${mount_sources[i]}${mount_targets[i]} != *[:,\"\\$'\n']* ]] ||
      fail "${mount_sources[i]} cannot be mounted at $target: container runtimes take no colon, comma, quote, backslash or newline there"
    [[ ${taken[$target]-} ]] || binds+=("${mount_sources[i]}:$target:${mount_modes[i]}")
    taken[$target]=1
  done
  mapfile -t binds < <(printf '%s\n' "${binds[@]}" | LC_ALL=C sort -t : -k 2,2)
}

# in_each_task FUNCTION VARIABLE...: has each task call the function, with the init's command line.
in_each_task() {
  {
    declare -p "${@:2}"
    declare -f is_slurms "$1"
    echo "$1 \"\$@\""
  } >"$attempt/container" || fail "$attempt/container cannot be written"
  container=("$BASH" "$attempt/container")
}
