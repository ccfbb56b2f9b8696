# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# What the runtimes share. Each defines prepare_runtime, which sets `container` to the words that
# stand between srun's options and the init.

# An image's variables beat the login's, but not these, which tell a task who and where it is.
is_slurms() { [[ $1 =~ ^(SLURM|SRUN_|PMIX?_|SLIPWAY_)|_VISIBLE_DEVICES$|^(GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK)$ && $1 != NVIDIA_* ]]; }

need_program() {
  command -v "$1" >/dev/null || fail "$1 is not on the PATH of ${SLURMD_NODENAME-this node}; load it in setup, or set the cluster's runtime"
}

# Apptainer shows these unasked, and so must the others. A Pod has its own.
share_home_and_tmp() {
  local path
  [[ -z $pod_root ]] || return 0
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

# Puts the mounts in order, parents before their children. The first to name a target has it.
order_mounts() {
  local i target order=() sources=("${mount_sources[@]}") targets=() modes=("${mount_modes[@]}")
  local -A taken=()
  for i in "${!sources[@]}"; do
    IFS= read -r -d '' target < <(realpath --zero --canonicalize-missing --no-symlinks -- "${mount_targets[i]}")
    [[ ${taken[$target]-} ]] || order+=("${#target} $i")
    taken[$target]=1 targets[i]=$target
  done
  mount_sources=() mount_targets=() mount_modes=()
  while read -r _ i; do
    mount_sources+=("${sources[i]}") mount_targets+=("${targets[i]}") mount_modes+=("${modes[i]}")
  done < <(printf '%s\n' "${order[@]}" | sort -n)
}

# Sets `mounts` to options for Apptainer or Podman. Unlike --bind, --mount is CSV, and so takes any path.
list_mount_options() {
  local i option
  order_mounts
  mounts=()
  for i in "${!mount_sources[@]}"; do
    option="--mount=type=bind,\"source=${mount_sources[i]//\"/\"\"}\",\"destination=${mount_targets[i]//\"/\"\"}\""
    [[ ${mount_modes[i]} == ro ]] && option+=,ro
    mounts+=("$option")
  done
}

# Sets $layer to a new pair of directories, upper and work, for the changes of one container of a Pod.
make_layer() { layer=$(mktemp -d "$pod_root/XXXXXXXX") && mkdir "$layer"/{upper,work} || exit 125; }

# in_each_task FUNCTION VARIABLE...: has each task call the function, with the init's command line.
# It may call those that `task_functions` names.
in_each_task() {
  local file=$attempt/container$slipway_container
  {
    declare -p pod_root pod_names "${@:2}"
    declare -f is_slurms make_layer "$1" "${task_functions[@]}"
    echo "$1 \"\$@\""
  } >"$file" || fail "$file cannot be written"
  container=("$BASH" "$file")
}
