# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# Finds the image's configuration, from which the init takes the entry point, command and directory.
# A node need have no JSON tool, so manifests are searched for their digests as text.

# print_config READ MANIFEST: follows indexes to this node's manifest, and prints its configuration.
# `READ manifests|blobs DIGEST` prints a part of the image.
print_config() {
  local manifest=${2//[[:space:]]/} entry entries platform=${HOSTTYPE/x86_64/amd64}
  local digest_field='"digest":"(sha256:[0-9a-f]{64})"'
  platform=${platform/aarch64/arm64} platform=${platform/powerpc/ppc}
  if [[ $manifest =~ \"config\":\{[^}]*$digest_field ]]; then
    "$1" blobs "${BASH_REMATCH[1]}"
    return
  fi
  mapfile -t entries <<<"${manifest//'},{'/$'\n'}"
  for entry in "${entries[@]}"; do
    [[ $entry != *'"platform":'* || ($entry == *"\"architecture\":\"$platform\""* && $entry == *'"os":"linux"'*) ]] || continue
    [[ $entry =~ $digest_field ]] || continue
    entry=$("$1" manifests "${BASH_REMATCH[1]}") || return 1
    print_config "$1" "$entry"
    return
  done
  echo "it has no manifest for linux/$platform" >&2
  return 1
}

read_from_registry() {
  ask_registry "$authorized" --fail --header "Accept: $manifest_types" \
    "https://$registry_host/v2/$repository/$1/$2"
}

read_from_archive() { tar --extract --to-stdout --file "$image" "blobs/${2/://}"; }

# One that is known by its digest is asked for once, and then kept beside the images.
print_registry_config() {
  local answer status authorized='' manifest kept
  digest=${digest:-$(readlink "$own/image-digest$slipway_container")}
  kept=$state/images/configs/${digest/:/-}-$HOSTTYPE
  [[ $digest && -s $kept ]] && cat "$kept" && return 0
  tag=${digest:-$tag}
  read_credentials
  ask_for_manifest ''
  [[ $status != 000 ]] || { echo "${answer%%$'\n'*}" >&2 && return 1; }
  [[ $status != 401 ]] || authorized=$(authorization)
  manifest=$(read_from_registry manifests "$tag") && answer=$(print_config read_from_registry "$manifest") || return 1
  [[ $digest ]] && (umask 077 && mkdir -p "${kept%/*}" && echo "$answer" >"$kept.$self" && mv "$kept.$self" "$kept")
  echo "$answer"
}

# Prints nothing for an image that keeps no configuration, such as a plain directory.
print_local_config() {
  local text id program
  if [[ -f $image/ch/config.pulled.json ]]; then
    cat "$image/ch/config.pulled.json"
  elif [[ ! -f $image ]]; then
    return 0
  elif head -c 64 "$image" | grep -aq SIF_MAGIC; then
    program=$(command -v apptainer || command -v singularity) || return 0
    for id in $("$program" sif list "$image" | awk '/JSON/ {print $1}'); do
      [[ $("$program" sif info "$id" "$image") != *oci-config.json* ]] || "$program" sif dump "$id" "$image"
    done
  elif text=$(tar --extract --to-stdout --file "$image" index.json 2>/dev/null); then
    print_config read_from_archive "$text"
  elif [[ $(tar --extract --to-stdout --file "$image" manifest.json 2>/dev/null) =~ \"Config\":\ *\"([^\"]+)\" ]]; then
    tar --extract --to-stdout --file "$image" "${BASH_REMATCH[1]}"
  fi
}

# find_image_options fail|say [DIRECTORY]: a site's own engine may run what no registry can be asked
# about, so there a failure is only said.
find_image_options() {
  local draft=$attempt/image.json record=$own/image$slipway_container.json trouble print=print_local_config
  [[ $registry ]] && print=print_registry_config
  if [[ ! -e $record ]]; then
    if trouble=$("$print" 2>&1 >"$draft" </dev/null); then
      mv --no-clobber "$draft" "$record"
    else
      "$1" "the entry point and directory of the image $image cannot be read: ${trouble:0:500}"
    fi
  fi
  [[ ! -s $record ]] || image_options+=(--image-config "$record")
  [[ -z $2 ]] || image_options+=(--image-workdir "$2")
}
