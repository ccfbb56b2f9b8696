# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# Rootless Podman. Its store belongs to one node, so the cache holds an archive that each node loads.

# The login's session has a runtime directory on the login node only, and Podman cannot make it here.
leave_login_session() { [[ -O ${XDG_RUNTIME_DIR-} ]] || unset XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS; }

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
  list_mount_options
  # Named after its files, so that an image that has changed is loaded anew.
  loaded=localhost/slipway:$(find -H "$image_path" -printf '%p %s %T@\n' | sha256sum | cut -c 1-40)
  task_functions=(leave_login_session variables_of supervise_container pass_on find_container "$provide")
  in_each_task run_podman podman options provide image_path loaded mounts directory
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
  local name=slipway-$SLURM_JOB_ID-$HOSTNAME-$$ variable from_image
  leave_login_session
  # Podman passes on descriptors from 3 upward only.
  if [[ ${PMI_FD-} ]]; then
    ((PMI_FD == 3)) || exec 3<&"$PMI_FD"-
    export PMI_FD=3
    options+=(--preserve-fds=1)
  fi
  "$provide"
  from_image=" PATH= LD_LIBRARY_PATH= $from_image"
  for variable in $(compgen -e); do
    if is_slurms "$variable" || [[ $from_image != *" $variable="* ]]; then options+=("--env=$variable"); fi
  done
  # The runtime may not take over a terminal of the node's own /dev/pts.
  [[ -t 0 ]] && options+=(--tty '--mount=type=devpts,destination=/dev/pts')
  supervise_container --interactive --pull=never --log-driver=none --no-healthcheck \
    --cgroups=no-conmon --network=host --pid=host --ipc=host --uts=host \
    --userns=keep-id --user="$UID:$(id -g)" --group-add=keep-groups \
    --security-opt=label=disable --security-opt=seccomp=unconfined \
    --read-only --read-only-tmpfs=false --image-volume=ignore --entrypoint= --workdir="$directory" \
    "${mounts[@]}" "${options[@]}" "$loaded" "$@"
}

# supervise_container RUN_ARGUMENT...: lasts as long as the container, and has its exit code. Podman
# cannot be the task itself: on SIGTERM or SIGINT it exits while the workload is still saving.
supervise_container() {
  local remove=("${podman[@]}" rm --force --ignore --time=0 "$name") pid_file client pid code signal signalled=''
  pid_file=$(mktemp) || exit 125
  # The container is not Podman's child, and would outlive a SIGKILL.
  # shellcheck disable=SC2016 # for the inner shell
  setsid --fork sh -c 'while kill -0 "$0"; do sleep 1; done; rm -f "$1"; shift; exec "$@"' $$ "$pid_file" \
    "${remove[@]}" </dev/null &>/dev/null 3<&-
  (
    trap - INT QUIT
    exec "${podman[@]}" run --name="$name" --sig-proxy=false --pidfile="$pid_file" "$@"
  ) <&0 &
  client=$!
  for signal in HUP INT QUIT ABRT USR1 USR2 ALRM TERM CONT TSTP XCPU VTALRM PROF WINCH IO PWR {34..64}; do
    # shellcheck disable=SC2064 # this signal's name
    trap "pass_on $signal" "$signal"
  done
  until
    wait "$client" 2>/dev/null
    code=$?
    ! kill -0 "$client" 2>/dev/null
  do :; done
  if [[ $signalled ]] && find_container; then
    while kill -0 "$pid" 2>/dev/null; do sleep 0.2; done
    code=$("${podman[@]}" wait "$name")
  fi
  "${remove[@]}" >/dev/null
  rm -f "$pid_file"
  exit "${code:-125}"
}

# Sets $pid to that of the container's first process, once there is one.
find_container() {
  read -r pid <"$pid_file"
  [[ $pid ]]
}

# Under proctrack/cgroup, Slurm signals only the task's own process.
pass_on() {
  signalled=1
  find_container
  kill "-$1" "${pid:-$client}" 2>/dev/null
}
