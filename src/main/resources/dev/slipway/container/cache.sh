# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# The account's image cache. An entry is named by its digest and appears by one rename, so it is whole
# or absent whatever races or dies. The lock only saves work, as some shared file systems have none.

# Sets `digest`. A run keeps the first that it finds, through requeues and across an array.
choose_digest() {
  local known trouble record=$own/image-digest$slipway_container
  [[ -z $digest ]] || return 0
  if [[ ! -L $record ]]; then
    need_program curl
    known=$cache/tags/$(sha256sum <<<"$registry/$repository:$tag" | cut -c 1-64)
    if ! resolve_tag; then
      # The tag may have moved, so only the user can say that its last digest will do.
      digest=$(readlink "$known") &&
        trouble+=". To run what the tag last stood for, set image to $registry/$repository@$digest"
      fail "$registry cannot be asked for the image $image: $trouble"
    fi
    ln -sfn "$digest" "$known"
    ln -sn "$digest" "$record" 2>/dev/null
  fi
  digest=$(readlink "$record")
}

# pull_into_cache ENTRY: the runtime's pull_image REFERENCE DIRECTORY must make DIRECTORY/image.
pull_into_cache() {
  local incoming
  incoming=$(mktemp -d "$cache/incoming.XXXXXXXX") || return
  echo "slipway: pulling $image ($digest)"
  pull_image "$registry/$repository@$digest" "$incoming" </dev/null &&
    { mv --no-clobber --no-target-directory "$incoming/image" "$1" || true; }
  remove_trees "$incoming"
  # What killed jobs have left.
  while IFS= read -r incoming; do remove_trees "$incoming"; done < <(find "$cache" -maxdepth 1 -type d -name 'incoming.????????' -mtime +1)
}

# find_image SUFFIX: sets `image_path`, to the job's own path or to the cache's entry.
find_image() {
  local cache=$state/images output=$attempt/pull.log
  if [[ $image == /* ]]; then
    [[ -e $image ]] || fail "the image $image does not exist"
    image_path=$image
    return
  fi
  (umask 077 && mkdir -p "$cache"/{tags,locks}) || fail "the image cache $cache cannot be made"
  read_credentials
  choose_digest
  image_path=$cache/${digest/:/-}-$HOSTTYPE$1
  if [[ ! -e $image_path ]]; then
    (
      flock 9 2>/dev/null
      # A runtime may leave a process behind, which must not keep the lock.
      [[ -e $image_path ]] || pull_into_cache "$image_path" 9>&-
    ) 9>>"$cache/locks/${image_path##*/}" 2>&1 | tee "$output" >&2
    [[ -e $image_path ]] || fail "the image $image could not be pulled: $(tail -n 1 "$output" | cut -c 1-500)"
  fi
  # Marks it as in use, for whoever clears the cache by age.
  touch "$cache/locks/${image_path##*/}"
}
