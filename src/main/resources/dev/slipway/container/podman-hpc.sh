# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# podman-hpc, laid over podman.sh. It squashes what it pulls into a store that all nodes read, so the
# cache holds only the image's id and the names of its variables.

pull_image() {
  local id
  podman-hpc pull ${basic:+"--authfile=$auth_file"} "$1" && id=$(podman-hpc image inspect --format '{{.Id}}' "$1") &&
    { echo "$id" && variables_of "$id"; } >"$2/image"
}

prepare_runtime() {
  local podman=(podman-hpc) options=()
  need_program podman-hpc
  leave_login_session
  [[ ! -e /dev/nvidiactl ]] || options=(--gpu)
  find_image .id
  if [[ $image == /* ]]; then
    prepare_podman load_image
    return
  fi
  # That store is on scratch, which sites purge.
  if ! podman-hpc images --filter=readonly=true --quiet --no-trunc | grep -qF "$(head -n 1 "$image_path")"; then
    rm -f "$image_path"
    find_image .id
  fi
  prepare_podman read_entry
}

read_entry() { { read -r loaded && read -r from_image; } <"$image_path"; }
