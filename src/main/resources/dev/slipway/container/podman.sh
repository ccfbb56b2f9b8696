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
  task_functions=(leave_login_session variables_of "$provide")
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
  local name=slipway-$SLURM_JOB_ID-$HOSTNAME-$$ variable from_image code interrupted='' terminated=''
  local remove=("${podman[@]}" rm --force --ignore --time=0 "$name")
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
  [[ -t 0 ]] && options+=(--tty)
  # The container is not Podman's child, and would outlive a SIGKILL.
  # shellcheck disable=SC2016 # for the inner shell
  setsid --fork sh -c 'while kill -0 "$0"; do sleep 1; done; exec "$@"' $$ "${remove[@]}" </dev/null &>/dev/null 3<&-
  # Slurm signals Podman too, which passes it on. But on two signals Podman's outer process also exits,
  # and the task must not end while its container is still saving.
  trap : {1..31} {34..64}
  trap interrupted=1 INT
  trap 'interrupted=1 terminated=1' TERM
  "${podman[@]}" run --interactive --name="$name" --pull=never --log-driver=none --no-healthcheck \
    --cgroups=no-conmon --network=host --pid=host --ipc=host --uts=host \
    --userns=keep-id --user="$UID:$(id -g)" --group-add=keep-groups \
    --security-opt=label=disable --security-opt=seccomp=unconfined \
    --read-only --read-only-tmpfs=false --image-volume=ignore --entrypoint= --workdir="$directory" \
    "${mounts[@]}" "${options[@]}" "$loaded" "$@"
  code=$?
  while [[ $interrupted ]]; do
    interrupted=''
    # A second SIGTERM, as on preemption, can kill the helper by which Podman was passing on the first.
    [[ -z $terminated ]] || "${podman[@]}" kill --signal=TERM "$name" &>/dev/null
    [[ $interrupted ]] || code=$("${podman[@]}" wait "$name") || code=125
  done
  "${remove[@]}" >/dev/null
  exit "${code:-125}"
}
