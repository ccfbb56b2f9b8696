# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# Charliecloud, whose images are directories.

pull_image() {
  if [[ $basic ]]; then
    local -x CH_IMAGE_AUTH=yes CH_IMAGE_USERNAME=$registry_user CH_IMAGE_PASSWORD=$registry_password
  fi
  CH_IMAGE_STORAGE=$2/storage ch-image --no-cache pull "$registry_host/$repository@$digest" pulled &&
    mv "$2/storage/img/pulled" "$2/image"
}

prepare_runtime() {
  local ids=("--uid=$UID" "--gid=$(id -g)") stage=$attempt/stage
  need_program ch-run
  find_image .d
  [[ -d $image_path ]] || fail "the image $image is not a directory; for Charliecloud, unpack it with ch-convert"
  share_home_and_tmp
  share_nvidia_driver
  order_mounts
  mkdir -p "$stage"
  in_each_task run_charliecloud image_path mount_{sources,targets,modes} directory ids stage
  container=(unshare --user --map-root-user --mount "${container[@]}")
}

# ch-run has no read-only mounts, and needs every mount point to be in the image. So, in a namespace of the
# task's own, the missing points are laid over the image, and the sources are made read-only beforehand.
run_charliecloud() {
  local i source point entry options=() sources targets layer changes=''
  image_path=$(realpath "$image_path")
  mount -t tmpfs tmpfs "$stage" && mkdir "$stage"/{image,points,root} && mount --rbind "$image_path" "$stage/image" || exit 125
  # The last ones ch-run mounts by itself.
  sources=("${mount_sources[@]}" /{dev,proc,sys} /etc/{hosts,resolv.conf,passwd,group,machine-id})
  targets=("${mount_targets[@]}" "${sources[@]:${#mount_sources[@]}}")
  for i in "${!sources[@]}"; do
    source=${sources[i]}
    IFS= read -r -d '' point < <(realpath --zero --canonicalize-missing "$image_path${targets[i]}")
    if [[ ! -e $point ]]; then
      point=$stage/points${point#"$image_path"}
      if [[ -d $source ]]; then mkdir -p "$point"; else install -D /dev/null "$point"; fi
    fi
    [[ ${mount_modes[i]-} ]] || continue
    # --bind is cut at its first colon.
    if [[ ${mount_modes[i]} == ro || $source == *:* ]]; then
      if [[ -d $source ]]; then mkdir "$stage/$i"; else touch "$stage/$i"; fi
      mount --rbind "$source" "$stage/$i" && mount -o "remount,bind,${mount_modes[i]}" "$stage/$i" || exit 125
      source=$stage/$i
    fi
    options+=("--bind=$source:${targets[i]}")
  done
  [[ -z $pod_root ]] || { make_layer && options+=(--write) changes=,upperdir=$layer/upper,workdir=$layer/work,userxattr; }
  mount -t overlay overlay -o "lowerdir=$stage/points:$stage/image$changes" "$stage/root" || exit 125
  options+=(--unset-env=LD_LIBRARY_PATH --env-no-expand --set-env=PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin)
  if [[ -f $image_path/ch/environment ]]; then
    while IFS= read -r entry; do
      [[ $entry == ?*=* ]] || continue
      if ! is_slurms "${entry%%=*}" || ! printenv "${entry%%=*}" >/dev/null; then
        options+=("--set-env=$entry")
      fi
    done <"$image_path/ch/environment"
  fi
  exec ch-run "${ids[@]}" --cd="$directory" "${options[@]}" "$stage/root" -- "$@"
}
