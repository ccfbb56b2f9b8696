# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# Rootless Podman. Its store belongs to one node, so the cache holds an archive that each node loads.

# The login's session has a runtime directory on the login node only, and Podman cannot make it here.
# Where it finds a session's bus, it has systemd move it out of the job's cgroup.
leave_login_session() {
  [[ -O ${XDG_RUNTIME_DIR-} ]] || unset XDG_RUNTIME_DIR
  export DBUS_SESSION_BUS_ADDRESS=unix:path=/dev/null
}

pull_image() {
  local id
  # Saved without its name: that has a digest, which the archive's own manifest would not match.
  id=$(podman pull --quiet ${basic:+--authfile "$auth_file"} "$1") &&
    podman save --quiet --format oci-archive --output "$2/image" "$id"
}

prepare_runtime() {
  local podman=(podman --cgroup-manager=cgroupfs --log-level=error) options=()
  need_program podman
  leave_login_session
  find_image .tar
  share_nvidia_driver
  prepare_podman load_image
}

# prepare_podman FUNCTION: in each task, the function sets `loaded` to the image and `from_image` to its variables.
prepare_podman() {
  local provide=$1 loaded
  share_home_and_tmp
  share /dev
  drop_nested_mounts
  list_mount_options
  # Named after its files, so that an image that has changed is loaded anew.
  loaded=localhost/slipway:$(find -H "$image_path" -printf '%p %s %T@\n' | sha256sum | cut -c 1-40)
  task_functions=(leave_login_session variables_of attend_container "$provide")
  in_each_task run_podman podman options provide image_path loaded mounts directory init_program
}

# The runtime finds mount points as a subordinate user, whom an NFS server keeps out of a home. So what the
# home's mount shows at the same path anyway is left to that, unless the job has asked for it to be read-only.
drop_nested_mounts() {
  local i
  for i in "${!mount_sources[@]}"; do
    [[ ${mount_targets[i]} != "$HOME" ]] || break
  done
  [[ ${mount_sources[i]} == "$HOME" && ${mount_modes[i]} == rw ]] || return 0
  for i in "${!mount_sources[@]}"; do
    if [[ ${mount_sources[i]} == "${mount_targets[i]}" && ${mount_sources[i]} == "$HOME"/* ]] &&
      [[ ${mount_modes[i]} == rw || ${mount_sources[i]} == "$state"/* ]]; then
      unset "mount_sources[i]" "mount_targets[i]" "mount_modes[i]"
    fi
  done
  mount_sources=("${mount_sources[@]}") mount_targets=("${mount_targets[@]}") mount_modes=("${mount_modes[@]}")
}

variables_of() { "${podman[@]}" image inspect --format '{{range .Config.Env}}{{index (split . "=") 0}}= {{end}}' "$1"; }

load_image() {
  local id
  (
    flock 9
    {
      if "${podman[@]}" image exists "$loaded"; then
        exit
      elif [[ -d $image_path ]]; then
        tar --create --directory "$image_path" --owner 0 --group 0 . | "${podman[@]}" import --quiet - "$loaded" >/dev/null
      else
        id=$("${podman[@]}" load --quiet --input "$image_path") && "${podman[@]}" tag "${id##* }" "$loaded"
      fi
    } 9>&-
  ) 9>>"${XDG_RUNTIME_DIR:-/tmp}/slipway-podman-$UID.lock" 3<&- </dev/null || exit 125
  from_image=$(variables_of "$loaded")
}

run_podman() {
  local name=slipway-$SLURM_JOB_ID-$HOSTNAME-$$ variable from_image pid_file
  leave_login_session
  # Podman passes on descriptors from 3 upward only. podman-hpc, if it saw PMI_FD, would do so for every verb.
  if [[ ${PMI_FD-} ]]; then
    ((PMI_FD == 3)) || exec 3<&"$PMI_FD"-
    unset PMI_FD
    options+=(--preserve-fds=1 --env=PMI_FD=3)
  fi
  if [[ -z $pod_root ]]; then
    options+=(--uts=host --userns=keep-id "--user=$UID:$(id -g)" --read-only --read-only-tmpfs=false)
  else
    # Its root is the account, and so owns the image's files.
    options+=(--user=0:0 --no-hosts "--hostname=${pod_names[$SLURMD_NODENAME]:-$HOSTNAME}")
  fi
  "$provide"
  from_image=" PATH= LD_LIBRARY_PATH= $from_image"
  for variable in $(compgen -e); do
    if is_slurms "$variable" || [[ $from_image != *" $variable="* ]]; then options+=("--env=$variable"); fi
  done
  # The runtime may not take over a terminal of the node's own /dev/pts.
  [[ -t 0 ]] && options+=(--tty '--mount=type=devpts,destination=/dev/pts')
  pid_file=$(mktemp) || exit 125
  # The container is not Podman's child, and would outlive a SIGKILL.
  # shellcheck disable=SC2016 # for the inner shell
  setsid --fork sh -c 'while kill -0 "$0"; do sleep 1; done; rm -f "$1"; shift; exec "$@"' $$ "$pid_file" \
    "${podman[@]}" rm --force --ignore --time=0 "$name" </dev/null &>/dev/null 3<&-
  # podman-hpc swallows the first "--", which must not be the init's.
  exec "$init_program" relay "$pid_file" \
    "$BASH" -c "$(declare -p podman name pid_file && declare -f attend_container)"$'\nattend_container "$@"' slipway \
    --interactive --pull=never --log-driver=none --no-healthcheck \
    --cgroups=no-conmon --network=host --pid=host --ipc=host --group-add=keep-groups \
    --security-opt=label=disable --security-opt=seccomp=unconfined \
    --image-volume=ignore --entrypoint= --workdir="$directory" \
    "${mounts[@]}" "${options[@]}" -- "$loaded" "$@"
}

# attend_container RUN_ARGUMENT...: lasts as long as the container, and has its exit code. Where Slurm
# signals Podman too, that exits while the workload is still saving.
attend_container() {
  local pid code signalled='' signals=(HUP INT QUIT ABRT USR1 USR2 ALRM TERM TSTP XCPU VTALRM PROF IO PWR {34..64})
  trap signalled=1 "${signals[@]}"
  "${podman[@]}" run --name="$name" --sig-proxy=false --pidfile="$pid_file" "$@"
  code=$?
  trap '' "${signals[@]}"
  pid=$(<"$pid_file")
  if [[ $signalled && $pid ]]; then
    while kill -0 "$pid" 2>/dev/null; do sleep 0.2; done
    code=$("${podman[@]}" wait "$name")
  fi
  "${podman[@]}" rm --force --ignore --time=0 "$name" >/dev/null
  rm -f "$pid_file"
  exit "${code:-125}"
}
