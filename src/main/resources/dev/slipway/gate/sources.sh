# shellcheck shell=bash disable=SC2154 # expand_path sets $expanded
# A run's own copy of its source, in jobs/KEY/source. The record sources/KEY says that it is whole,
# and holds its digest or commit. A verb that cannot make it says "problem".

# provide_source STATE_DIR KEY COMMAND...: the command fills $incoming/source, and prints its name or a complaint.
provide_source() {
  local incoming=$1/sources/incoming.$BASHPID.$RANDOM content
  read_record "$1/sources/$2" 128 && [[ $content =~ ^(sha256:)?[0-9a-f]{40,64}$'\n'$ ]] && return
  if ! content=$({ (umask 077 && mkdir -p "$incoming" "$1/jobs/$2") && "${@:3}"; } 2>&1) ||
    ! content=$(place_source "$1" "$2" "${content##*$'\n'}" 2>&1); then
    content=${content:-it cannot be unpacked}
    say problem "${content:0:1000}"
  fi
  remove_trees "$incoming"
}

# place_source STATE_DIR KEY NAME. All files get the record's time, which is past, so that what the
# job writes is newer even where times are whole seconds.
place_source() {
  local now
  printf -v now '%(%s)T' -1
  find "$incoming/source" -exec touch -h -d "@$((now - 2))" {} + || return
  [[ -d "$1/jobs/$2/source" ]] || mv -T "$incoming/source" "$1/jobs/$2/source" || return
  [[ ! -e $incoming/sums ]] || mv -fT "$incoming/sums" "$1/sources/$2.sums" || return
  echo "$3" >"$incoming/name" && touch -r "$1/jobs/$2/source" "$incoming/name" &&
    mv -fT "$incoming/name" "$1/sources/$2"
}

# unpack_snapshot STATE_DIR KEY HEX
unpack_snapshot() { provide_source "$1" "$2" from_snapshot "$1/snapshots" "$3"; }

from_snapshot() {
  if [[ ! -f $1/$2.ranges ]]; then
    echo "sha256:$2 is not on this cluster under this account; upload the folder with kubectl slurm snapshot"
  elif ! packs_intact "$1" "$2" 2>/dev/null; then
    echo "part of sha256:$2 is missing or altered on the cluster; upload the folder again"
  else
    touch "$1/$2.ranges"
    extract "$1" "$2" "$incoming/source" && echo "sha256:$2" && return
  fi
  return 1
}

# check_out STATE_DIR KEY URL REVISION CREDENTIAL PRIVATE_KEY KNOWN_HOSTS. The last three may be empty.
# They reach git in files, which last only as long as the fetch.
check_out() {
  local -x LC_ALL=C
  local keys=$1/secrets/incoming.$BASHPID.$RANDOM
  provide_source "$1" "$2" from_git "${@:3}"
  rm -rf "$keys"
}

# shellcheck disable=SC2016 # git's own shell expands $SLIPWAY_GIT
from_git() {
  local url=$1 commit git=(timeout -k 5 300 git -c core.hooksPath=/dev/null -c gc.auto=0)
  command -v git >/dev/null || { echo "the login node has no git" && return 1; }
  if [[ $url == [/~\$]* ]]; then
    expand_path "$url" || { echo "$expanded" && return 1; }
    url=$expanded
  fi
  (umask 077 && mkdir "$keys" && cd "$keys" && printf %s "$3" >credential && printf '%s\n' "$4" >key &&
    printf '%s\n' "$5" >known_hosts) || return
  export GIT_DIR=$incoming/git GIT_TERMINAL_PROMPT=0 GIT_ALLOW_PROTOCOL=https:ssh:file SLIPWAY_GIT=$keys
  export GIT_SSH_COMMAND="${GIT_SSH_COMMAND:-ssh} -o BatchMode=yes"
  [[ $3 ]] && git+=(-c credential.helper= -c 'credential.helper=!f() { cat "$SLIPWAY_GIT/credential"; }; f')
  [[ $4 ]] && GIT_SSH_COMMAND+=' -o IdentitiesOnly=yes -i "$SLIPWAY_GIT/key"'
  [[ $5 ]] && GIT_SSH_COMMAND+=' -o StrictHostKeyChecking=yes -o "UserKnownHostsFile=\"$SLIPWAY_GIT/known_hosts\""'
  "${git[@]}" init -q --bare --template= >/dev/null 2>&1 && mkdir "$incoming/source" || return
  fetch_commit "$url" "$2" && "${git[@]}" --work-tree="$incoming/source" read-tree --reset -u "$commit" &&
    fingerprints "$incoming/source" >"$incoming/sums" && echo "$commit"
}

# fetch_commit URL REVISION: sets $commit. Only the whole history can tell what a shortened id stands for.
fetch_commit() {
  local complaint revision=FETCH_HEAD
  complaint=$("${git[@]}" fetch -q --depth=1 -- "$1" "$2" 2>&1) || case $? in
    124 | 137) echo "$1 was not fetched within 5 minutes" && return 1 ;;
    *)
      [[ $complaint =~ find\ remote\ ref|our\ ref|unadvertised|shallow ]] || { echo "$1 cannot be fetched: $complaint" && return 1; }
      revision=$2
      [[ $2 == *[!0-9a-f]* && $complaint != *shallow* ]] || "${git[@]}" fetch -q -- "$1" '+refs/heads/*:refs/heads/*' '+refs/tags/*:refs/tags/*' || return
      ;;
  esac
  commit=$("${git[@]}" rev-parse -q --verify "$revision^{commit}") || { echo "$1 has no revision $2" && return 1; }
}

# fingerprints DIRECTORY [FINGERPRINTS]: a sorted record for each file, link and folder, with its path from
# column 67. With FINGERPRINTS, only files that those name are read: the others may be terabytes.
fingerprints() (
  cd "$1" || return
  {
    find . -type f -print0 | sort -z | if [[ ${2-} ]]; then comm -z12 - <(cut -zc 67- "$2" | sort -z); else cat; fi |
      xargs -0r sha256sum -z --
    find . -type l -print0 | while IFS= read -r -d '' link; do
      printf '%s @%s\0' "$(readlink -- "$link" | sha256sum | cut -c -64)" "$link"
    done
    find . -type d -printf "$(printf '%-66s' folder)%p\0"
  } | sort -z
)

# remove_source STATE_DIR KEY: removes what is still as it was given to the job.
remove_source() (
  local copy="$1/jobs/$2/source" sums=$1/sources/$2.sums fresh=$1/sources/incoming.$BASHPID content
  if [[ ! -e $sums ]] && read_record "$1/sources/$2" 128; then
    content=${content%$'\n'}
    is name "${content#sha256:}" && extract "$1/snapshots" "${content#sha256:}" "$fresh" && fingerprints "$fresh" >"$sums"
    remove_trees "$fresh"
  fi
  if [[ -s $sums && ! -L $copy ]] && cd "$copy"; then
    fingerprints . "$sums" | comm -z12 - "$sums" | grep -zav ^folder | cut -zc 67- | xargs -0r rm -f --
    fingerprints . "$sums" | comm -z12 - "$sums" | grep -za ^folder | cut -zc 67- | sort -zr | xargs -0r rmdir --
  fi
  rmdir "$copy" "$1/jobs/$2"
  rm -f "$sums" "$1/sources/$2"
)

# sweep_sources STATE_DIR DAYS HEX...: for runs that were deleted DAYS ago, or were never staged.
sweep_sources() {
  local -x LC_ALL=C
  local mark key
  for mark in "$1"/sources/*; do
    key=${mark##*/}
    [[ $key == incoming.[0-9]* || $key == *.sums ]] && continue
    if [[ -e $1/deleted/$key ]]; then
      [[ $(older_than "$2" "$1/deleted/$key") ]]
    else
      [[ ! -e $1/records/$key && $(older_than "$2" "$mark" -mmin +60) ]]
    fi && remove_source "$1" "$key"
  done
  find "$1"/{sources,secrets} -mindepth 1 -maxdepth 1 -regex '.*/incoming\.[0-9.]+' -cmin +60 -exec rm -rf {} +
  sweep_snapshots "$@"
}
