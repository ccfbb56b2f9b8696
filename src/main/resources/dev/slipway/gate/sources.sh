# shellcheck shell=bash disable=SC2154 # expand_path sets $expanded
# A run's own copy of its source, in jobs/KEY/source. The record sources/KEY says that it is whole,
# and holds its digest or commit. A verb that cannot make it says "problem".

PASSING_GIT_ERRORS='resolve host|[Cc]onnect|timed out|hung up|early EOF|RPC failed|error: (429|5[0-9][0-9])'

# provide_source STATE_DIR KEY COMMAND...: the command fills $incoming/source, and prints its name or a complaint.
provide_source() {
  local incoming=$1/sources/incoming.$BASHPID.$RANDOM content complaint
  local -x LC_ALL=C
  read_record "$1/sources/$2" 128 && [[ $content =~ ^(sha256:)?[0-9a-f]{40,64}$'\n'$ ]] && return
  if ! content=$({ (umask 077 && mkdir -p "$incoming" "$1/jobs/$2") && "${@:3}"; } 2>&1) ||
    ! content=$(place_source "$1" "$2" "${content##*$'\n'}" 2>&1); then
    complaint=${content:-it cannot be unpacked}
    blame_disk "$1"
    say problem "${complaint:0:1000}"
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
  local keys=$1/secrets/incoming.$BASHPID.$RANDOM
  provide_source "$1" "$2" from_git "${@:3}"
  rm -rf "$keys"
}

# shellcheck disable=SC2016 # git's own shell expands $SLIPWAY_GIT
from_git() {
  local url=$1 commit host lfs='' git=(timeout -k 5 300 git -c core.hooksPath=/dev/null -c gc.auto=0)
  command -v git >/dev/null || { echo "the login node has no git" && return 1; }
  if [[ $url == [/~\$]* ]]; then
    expand_path "$url" || { echo "$expanded" && return 1; }
    url=$expanded
  fi
  (umask 077 && mkdir "$keys" && cd "$keys" && printf %s "$3" >credential && printf '%s\n' "$4" >key &&
    printf '%s\n' "$5" >known_hosts) || return
  unset GIT_DIR GIT_WORK_TREE
  export GIT_TERMINAL_PROMPT=0 GIT_ALLOW_PROTOCOL=https:ssh SLIPWAY_GIT=$keys
  export GIT_SSH_COMMAND="${GIT_SSH_COMMAND:-ssh} -o BatchMode=yes"
  # A submodule names its own URL: that of a remote repository may not be a path here, nor get the password elsewhere.
  [[ $url == /* ]] && GIT_ALLOW_PROTOCOL+=:file
  [[ $url =~ ^([a-z]+://)?([^/@]*@)?([^/]+) ]] && host=${BASH_REMATCH[3]}
  [[ $url == https://* ]] || host=${host%%:*}
  [[ $3 ]] && git+=(-c credential.helper= -c "credential.https://$host.helper="'!f() { cat "$SLIPWAY_GIT/credential"; }; f')
  [[ $4 ]] && GIT_SSH_COMMAND+=' -o IdentitiesOnly=yes -i "$SLIPWAY_GIT/key"'
  [[ $5 ]] && GIT_SSH_COMMAND+=' -o StrictHostKeyChecking=yes -o "UserKnownHostsFile=\"$SLIPWAY_GIT/known_hosts\""'
  command -v git-lfs >/dev/null && lfs='git-lfs filter-process'
  git+=(-c "filter.lfs.process=$lfs" -c filter.lfs.smudge= -c filter.lfs.required=false)
  mkdir "$incoming/source" && cd "$incoming/source" || return
  fetch_commit "$url" "$2" && "${git[@]}" checkout -q --detach "$commit" && fetch_submodules && refuse_pointers &&
    find . -name .git -prune -exec rm -rf {} + && fingerprints . >"$incoming/sums" && echo "$commit"
}

# start_clone URL GIT_INIT_OPTION...
start_clone() {
  rm -rf .git && "${git[@]}" init -q --template= "${@:2}" >/dev/null 2>&1 && "${git[@]}" config remote.origin.url "$1"
}

# persist GIT_ARGUMENT...: sets $complaint. What may be the network's fault is tried three times.
persist() {
  local pause code
  for pause in 1 4 ''; do
    complaint=$("${git[@]}" "$@" 2>&1) && return
    code=$?
    ((code != 124 && code != 137)) || { complaint="it took over 5 minutes" && break; }
    [[ $pause && $complaint =~ $PASSING_GIT_ERRORS ]] || break
    sleep "$pause"
  done
  return "$code"
}

# fetch_commit URL REVISION: sets $commit. Only the whole history can tell what a shortened id stands for.
fetch_commit() {
  local complaint revision=FETCH_HEAD
  start_clone "$1" "${@:3}" || return
  if ! persist fetch -q --depth=1 -- "$1" "$2"; then
    if [[ $complaint =~ find\ remote\ ref|our\ ref|unadvertised|shallow ]]; then
      revision=$2
      [[ $2 == *[!0-9a-f]* && $complaint != *shallow* ]] ||
        persist fetch -q --update-head-ok -- "$1" '+refs/heads/*:refs/heads/*' '+refs/tags/*:refs/tags/*' || revision=
    else
      revision=
    fi
  fi
  if [[ $revision ]]; then
    commit=$("${git[@]}" rev-parse -q --verify "$revision^{commit}") || { echo "$1 has no revision $2" && return 1; }
  elif [[ $complaint == *'mismatched algorithms'* && $# == 2 ]]; then
    fetch_commit "$1" "$2" --object-format=sha256
  elif [[ $complaint =~ dubious\ ownership\ in\ repository\ at\ \'([^\']+) ]]; then
    echo "$1 belongs to another account. If you trust it, run this on the cluster: git config --global --add safe.directory ${BASH_REMATCH[1]@Q}"
    return 1
  else
    echo "$1 cannot be fetched: $complaint" && return 1
  fi
}

# Not every server gives out a commit by its id alone, so their history comes too.
fetch_submodules() {
  local complaint
  [[ ! -f .gitmodules ]] || persist submodule -q update --init --recursive ||
    { echo "a submodule cannot be fetched: $complaint" && return 1; }
}

# Where git-lfs is missing or has failed, git leaves a pointer in the file's place.
refuse_pointers() {
  local file pointers=()
  while IFS= read -r -d '' file; do
    "${git[@]}" -C "${file%/*}" check-attr filter -- "${file##*/}" | grep -q ': lfs$' && pointers+=("${file#./}")
  done < <(find . -name .git -prune -o -type f -size -3 -exec grep -lZx 'version https://git-lfs.github.com/spec/v1' {} +)
  ((${#pointers[@]} == 0)) && return
  echo "these are in Git LFS, which needs git-lfs on the login node's PATH and a server that has them: ${pointers[*]}"
  return 1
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

# know_source STATE_DIR KEY: makes sure of the fingerprints of the run's source, in sources/KEY.sums.
know_source() {
  local fresh=$1/sources/incoming.$BASHPID content
  if [[ ! -e $1/sources/$2.sums ]] && read_record "$1/sources/$2" 128; then
    content=${content%$'\n'}
    is name "${content#sha256:}" && extract "$1/snapshots" "${content#sha256:}" "$fresh" &&
      fingerprints "$fresh" >"$fresh.1" && mv -fT "$fresh.1" "$1/sources/$2.sums"
    remove_trees "$fresh" "$fresh.1"
  fi
  [[ -s $1/sources/$2.sums ]]
}

# remove_listed DIRECTORY FINGERPRINTS: the files, and then the folders that are empty.
remove_listed() (
  cd "$1" || return
  grep -zav ^folder "$2" | cut -zc 67- | xargs -0r rm -f --
  grep -za ^folder "$2" | cut -zc 67- | sort -zr | xargs -0r rmdir -- 2>/dev/null
)

# remove_source STATE_DIR KEY: removes what is still as it was given to the job, or to one of its elements.
remove_source() (
  local copy sums=$1/sources/$2.sums unchanged=$1/sources/incoming.$BASHPID.0
  for copy in "$1/jobs/$2"/source "$1/jobs/$2"/[0-9]*; do
    if [[ -d $copy && ! -L $copy ]] && know_source "$1" "$2"; then
      fingerprints "$copy" "$sums" | comm -z12 - "$sums" >"$unchanged" && remove_listed "$copy" "$unchanged"
      rmdir "$copy"
    fi
  done
  [[ ! -L $1/jobs/$2/source ]] || rm "$1/jobs/$2/source"
  rmdir "$1/jobs/$2"
  rm -f "$unchanged" "$sums" "$1/sources/$2"{.holder,}
)
