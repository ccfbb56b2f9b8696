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
  list_mount_options
  in_each_task run_apptainer program image_path mounts directory
}

run_apptainer() {
  local variable options=("${mounts[@]}")
  for variable in $(compgen -e); do
    is_slurms "$variable" && export "${program^^}ENV_$variable=${!variable}"
  done
  [[ -e /dev/nvidiactl ]] && options+=(--nv)
  exec "$program" --quiet exec --no-eval --pwd "$directory" "${options[@]}" "$image_path" "$@"
}
