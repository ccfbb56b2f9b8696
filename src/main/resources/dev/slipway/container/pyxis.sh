# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# Pyxis is a plugin of srun, so its words are srun's options. Enroot does the pulling.

# Enroot's own credentials file cannot hold every password, and is not consulted for a token service on
# another host. So the login goes to the curl that Enroot runs, in a configuration among the job's secrets.
pull_image() {
  if [[ $basic ]]; then
    local login=$registry_user:$registry_password own_settings=${CURL_HOME:-$HOME}/.curlrc
    local -x ENROOT_CONFIG_PATH=$2 CURL_HOME=$secrets/curl.$element
    login=${login//\\/\\\\} login=${login//\"/\\\"}
    (umask 077 && mkdir -p "$CURL_HOME" && {
      cat "$own_settings" 2>/dev/null
      printf '\nuser = "%s"\n' "$login"
    } >"$CURL_HOME/.curlrc") || return
  fi
  enroot import --output "$2/image" "docker://$registry_host#$repository:$digest"
}

# Enroot adds NVIDIA's driver only if the image or srun's environment asks for it, and plain images do not.
ask_for_driver() {
  local entry settings='^NVIDIA_(VISIBLE_DEVICES|DRIVER_CAPABILITIES|DISABLE_REQUIRE)='
  if [[ ${SLURM_JOB_GPUS-}${CUDA_VISIBLE_DEVICES-} =~ [0-9] && ! -e /dev/kfd ]]; then
    export NVIDIA_VISIBLE_DEVICES=${NVIDIA_VISIBLE_DEVICES-all} NVIDIA_DRIVER_CAPABILITIES=${NVIDIA_DRIVER_CAPABILITIES-compute,utility,video}
  fi
  while IFS= read -r -d '' entry; do export "${entry?}"; done < <(
    grep -szhE "$settings" "$secrets"/{env,{variables,setup}."$element"}
  )
  env | grep -E "$settings" >"$attempt/driver"
}

prepare_runtime() {
  local i mount root mounts='' variable names=CUDA_VISIBLE_DEVICES,ROCR_VISIBLE_DEVICES
  find_image .sqsh
  ask_for_driver
  share_home_and_tmp
  order_mounts
  for i in "${!mount_sources[@]}"; do
    # The list has no quoting, and Enroot has a shell expand it.
    [[ ${mount_sources[i]}${mount_targets[i]} != *[[:space:]:,\"\\\$\`]* ]] ||
      fail "${mount_sources[i]} cannot be mounted at ${mount_targets[i]}: Pyxis takes no white space or any of :,\"\\\$\` there"
    mount=${mount_sources[i]}:${mount_targets[i]}:${mount_modes[i]}
    mounts+=${mounts:+,}${mount%:rw}
  done
  # The image's variables beat all that are not named. Slurm may not have set the masks of GPUs yet.
  for variable in $(compgen -e); do
    is_slurms "$variable" && [[ ,$names, != *,$variable,* ]] && names+=,$variable
  done
  root=(--container-readonly)
  [[ -z $pod_root ]] || root=(--container-writable --no-container-mount-home)
  container=(
    "--container-image=$image_path" "--container-mounts=$mounts"
    "--container-workdir=$directory" "--container-env=$names"
    "${root[@]}" --no-container-entrypoint --no-container-remap-root
  )
}
