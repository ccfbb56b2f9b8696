# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# Apptainer, and Singularity, which takes the same options: $program is either.

pull_image() {
  if [[ $basic ]]; then
    local -x "${program^^}_DOCKER_USERNAME=$registry_user" "${program^^}_DOCKER_PASSWORD=$registry_password"
  fi
  "$program" --quiet pull --disable-cache "$2/image" "docker://$1"
}

prepare_runtime() {
  need_program "$program"
  find_image .sif
  share_home_and_tmp
  disguise_devices
  list_mount_options
  in_each_task run_apptainer program image_path mounts directory
}

# Apptainer skips a mount from /dev to another place there, as that of scratch in memory to /dev/shm is.
disguise_devices() {
  local i link
  for i in "${!mount_sources[@]}"; do
    [[ ${mount_sources[i]} == /dev/* && ${mount_targets[i]} == /dev/* && ${mount_sources[i]} != "${mount_targets[i]}" ]] || continue
    link=$attempt/mount$slipway_container.$scratch_token.$i
    ln -s "${mount_sources[i]}" "$link" || fail "$link cannot be made"
    mount_sources[i]=$link
  done
}

run_apptainer() {
  local variable layer as_root=() options=("${mounts[@]}")
  if [[ $pod_root ]]; then
    options+=('--no-mount=home,tmp,cwd,/etc/hosts' ${pod_names[$SLURMD_NODENAME]:+"--hostname=${pod_names[$SLURMD_NODENAME]}"})
    # Only in a user namespace can a directory be an overlay, and the account own the image's files.
    if unshare --user --map-root-user true 2>/dev/null; then
      make_layer
      as_root=(unshare --user --map-root-user) options+=(--userns "--overlay=$layer")
    else
      echo "slipway: warning: this node has no user namespaces, so the container's root takes only 64 MiB of changes" >&2
      options+=(--writable-tmpfs)
    fi
  fi
  for variable in $(compgen -e); do
    is_slurms "$variable" && export "${program^^}ENV_$variable=${!variable}"
  done
  [[ -e /dev/nvidiactl ]] && options+=(--nv)
  exec "${as_root[@]}" "$program" --quiet exec --no-eval --pwd "$directory" "${options[@]}" "$image_path" "$@"
}
