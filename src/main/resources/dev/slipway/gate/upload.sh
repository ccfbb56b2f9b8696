# shellcheck shell=bash disable=SC2154,SC2034 # locate sets $root, $file and $closed
# Files that a user sends or removes. Those sent are unpacked beside their place, and moved there only once all have come.

# Ends the command if a path, with its links resolved, may not be written.
check_writable() {
  is_under "$1" "$root" || { echo "forbidden $shown leads out of the job's working directory" && exit 1; }
  if is_protected "$1" || [[ $1/ == "$jobs"/*/.slipway/* ]]; then
    echo "forbidden $shown would write to ~/.ssh or to Slipway's own records, which take no upload"
    exit 1
  fi
  if [[ -z $home_uploads ]] && runs_on_login_node "$1"; then
    echo "forbidden $shown would write to the site's gate or to a hidden file of the home, which take no upload here"
    exit 1
  fi
}

# locate_writable STATE_DIR KEY AREA PATH: as locate, but ends the command if nothing there may be changed.
locate_writable() {
  if [[ $3 != workdir && -z $home_uploads ]]; then
    echo "forbidden the site's slipway-gate takes uploads only into a job's directory; its option --allow-home-uploads changes that"
    exit 1
  fi
  locate "$@"
  [[ -d $root ]] || refuse "the job has no working directory until it starts"
}

# merge FROM TO: like cp -r into a folder that exists, but through no link. With "check", it only judges.
merge() {
  local entry to
  for entry in "$1"/*; do
    to=$2/${entry##*/}
    check_writable "$to"
    if [[ -L $entry && (-L $to || ! -d $to) ]]; then
      continue
    elif [[ -L $entry ]]; then
      echo "$to is in the way: one is a link and the other a folder" && exit 1
    elif [[ -d $entry && -L $to ]]; then
      echo "refused to write through the link $to" && exit 1
    elif [[ -d $entry && -d $to ]]; then
      merge "$entry" "$to" "${3-}"
    elif [[ -d $entry && -e $to ]] || [[ -d $to && ! -L $to ]]; then
      echo "$to is in the way: one is a file and the other a folder" && exit 1
    elif [[ -z ${3-} && (-d $entry || -L $to) ]]; then
      mv -fT -- "$entry" "$to" || exit
    fi
  done
  [[ ${3-} ]] || find "$1" -maxdepth 1 ! -type d -exec mv -f -t "$2" -- {} + || exit
}

# receive STATE_DIR KEY AREA PATH NAME, from a tar archive of "content" and then "complete" or "linked".
# NAME is what it is called inside PATH, if that is a folder.
receive() {
  local root file closed private shown=$4 jobs target
  locate_writable "$@"
  { IFS= read -r -d '' jobs && IFS= read -r -d '' target; } < <(realpath -zm -- "$1/jobs" "$file")
  [[ -L $file && ! -d $file ]] && refuse "refused to write through the link $shown"
  [[ (-d $target || $4 == */) && $5 ]] && target=${target%/}/$5
  [[ -L $target ]] && refuse "refused to write through the link $target"
  check_writable "$target"
  if [[ -d $target ]]; then staging=$target; else staging=${target%/*}/; fi
  staging=$({ mkdir -p -- "$staging" && mktemp -d "$staging/.slipway-XXXXXX"; } 2>/dev/null) || refuse "$shown cannot be written"
  trap 'remove_trees "$staging"' EXIT
  trap exit HUP PIPE TERM
  echo ok
  exec >&2
  TAR_OPTIONS='' tar -xif - -b 256 -B -C "$staging" --no-same-owner --warning=no-timestamp && [[ -e $staging/complete || -e $staging/linked ]] || exit
  shopt -s dotglob
  if [[ -d $staging/content && -d $target ]]; then
    merge "$staging/content" "$target" check
    merge "$staging/content" "$target"
  else
    mv -fT -- "$staging/content" "$target"
  fi
}

# remove STATE_DIR KEY AREA files|folders PATH...: all of them, or none if one is refused. A link goes, and never what it leads to.
remove() {
  local root file closed private shown jobs home target parent='' real_parent targets=() folders=()
  [[ ${GATE_VERBS[session / receive]} != off ]] || { echo "forbidden the site's slipway-gate changes no files" && exit 1; }
  locate_writable "${@:1:3}" .
  { IFS= read -r -d '' jobs && IFS= read -r -d '' home; } < <(realpath -zm -- "$1/jobs" ~)
  for shown in "${@:5}"; do
    [[ $shown == /* ]] && target=$shown || target=${file%/.}/$shown
    while [[ $target == */ ]]; do target=${target%/}; done
    [[ $target == */* && ${target##*/} != . && ${target##*/} != .. ]] || refuse "refused to remove $shown: name a folder by its own name"
    [[ ${target%/*}/ == "$parent" ]] || IFS= read -r -d '' real_parent < <(realpath -zm -- "${target%/*}/")
    parent=${target%/*}/ target=${real_parent%/}/${target##*/}
    check_removable "$target" "$3"
    [[ -e $target || -L $target ]] || { echo "missing ${shown//$'\n'/ }: no such file or directory" && exit 1; }
    if [[ -d $target && ! -L $target ]]; then
      [[ $4 == folders ]] || refuse "$shown is a folder: add -r"
      folders+=("$target")
    fi
    targets+=("$target")
  done
  for target in "${folders[@]}"; do
    [[ -z $(find "$target" -type d -name spool -exec test -d '{}/../secrets' \; -print -quit 2>/dev/null) ]] ||
      refuse "refused to remove $target, which is or holds a state directory of Slipway's"
  done
  echo ok
  record "${targets[@]}" | xargs -0 rm -rf --one-file-system --
}

# check_removable REAL_PATH AREA
check_removable() {
  local place
  check_writable "$1"
  for place in "$root" "$home" "$jobs" "${closed[@]}"; do
    ! is_under "$place" "$1" || refuse "refused to remove $shown, which is or holds the home, the working directory or a state directory"
  done
  for place in "${private[@]}"; do
    ! is_under "$1" "$place" || refuse "$shown is among the home's hidden files, which are removed only as :PATH"
  done
  [[ $2 != workdir ]] || ! in_state_directory "$1" "$root" jobs || refuse "$shown is among other jobs' files"
}

# store_values STATE_DIR NAME BYTES: keeps a job's values until it is staged.
store_values() {
  local file=$1/secrets/_stored/$2
  umask 077
  mkdir -p "${file%/*}" 2>/dev/null || refuse "the values cannot be stored in ${file%/*}"
  echo ok
  head -c "$3" >"$file.incoming" && [[ $(stat -c %s "$file.incoming") == "$3" ]] && mv -fT "$file.incoming" "$file" && return
  rm -f "$file.incoming"
  exit 1
}
