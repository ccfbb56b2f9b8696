# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# Pyxis is a plugin of srun, so its words are srun's options. Enroot does the pulling.

pull_image() {
  if [[ $basic ]]; then
    # Enroot has a shell expand this file, so it names the password and does not hold it.
    local -x ENROOT_CONFIG_PATH=$2 SLIPWAY_REGISTRY_PASSWORD=$registry_password
    local host=${registry/#docker.io/registry-1.docker.io}
    [[ $registry_user =~ ^[A-Za-z0-9_.@+$-]+$ ]] || { echo "Enroot cannot take the pull secret's user name" && return 1; }
    # shellcheck disable=SC2016
    printf 'machine %s login %s password $SLIPWAY_REGISTRY_PASSWORD\n' "${host%:*}" "${registry_user//\$/\\\$}" >"$2/.credentials"
  fi
  enroot import --output "$2/image" "docker://${registry/#docker.io/registry-1.docker.io}#$repository:$digest"
}

prepare_runtime() {
  local i mount mounts='' variable names=CUDA_VISIBLE_DEVICES,ROCR_VISIBLE_DEVICES
  find_image .sqsh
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
  container=(
    "--container-image=$image_path" "--container-mounts=$mounts"
    "--container-workdir=$directory" "--container-env=$names"
    --container-readonly --no-container-entrypoint --no-container-remap-root
  )
}
