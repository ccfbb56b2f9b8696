# shellcheck shell=bash disable=SC2154 # protocol.sh has $input, and retention.sh the names
# The store of snapshots, in STATE_DIR/snapshots. A snapshot is a tar archive that lies in pieces:
#
#   ID.pack     chunks, end to end; it never changes
#   ID.index    the pack's cksum, and then "SHA256 OFFSET LENGTH" for each chunk
#   HEX.ranges  a snapshot: "ID OFFSET LENGTH" for each piece, in order
#
# Each file gets its name when it is whole. A verb's last argument counts the bytes that follow the request.

take() { dd bs=1M iflag=fullblock,count_bytes "count=$1" status=none <&"$input"; }

# blame_disk DIRECTORY: if $complaint is that there is no room, it is made to say where.
blame_disk() {
  [[ $complaint =~ No\ space\ left\ on\ device|Disk\ quota\ exceeded ]] || return
  complaint="there is no room for it in $1, on the disk $(df --output=target "$1" | tail -n 1) (${BASH_REMATCH[0]})"
}

# with_bytes STATE_DIR COUNT COMMAND...: answers with the outcome of a command that reads those bytes.
with_bytes() {
  local complaint
  if complaint=$(take "$2" | {
    umask 077
    "${@:3}" 2>&1
    set -- $?
    cat >/dev/null
    exit "$1"
  }); then
    record ok
  else
    # On a full disk no job of the account could be staged, so what no snapshot names must go.
    blame_disk "$1" && (cd "$1/snapshots" && remove_named . "$UNFINISHED_NAME" && named . "$UUID_NAME\.pack" -printf '%f\n' | remove_unnamed)
    record "conflict the snapshot cannot be stored: ${complaint:0:500}"
  fi
}

# In the store: removes those of the packs named on standard input that no snapshot needs.
remove_unnamed() {
  local pack
  cut -d . -f 1 | sort | comm -23 - <(find . -name '*.ranges' -exec cut -d ' ' -f 1 {} + | sort -u) |
    while read -r pack; do rm -f "./$pack".{index,pack}; done
}

# write_whole FILE COUNT [FIRST_LINE]
write_whole() {
  local incoming=${1%/*}/incoming.$BASHPID.$RANDOM
  { printf %s "${3-}" && cat; } >"$incoming" && (($(wc -c <"$incoming") == $2)) && mv -fT "$incoming" "$1" && return
  rm -f "$incoming"
  return 1
}

# find_chunks STATE_DIR MOST COUNT: "PATH_OF_INDEX:SHA256 OFFSET LENGTH" for each stored one of the hashes that follow.
find_chunks() {
  local index
  mkdir -p "$1/snapshots" && chmod 700 "$1/snapshots"
  # A site's purge may take one file of a pair.
  for index in "$1"/snapshots/*.index; do [[ -f ${index%.*}.pack || ! $index =~ /$UUID_NAME\.index$ ]] || rm -f "$index"; done
  record ok
  take "$3" | {
    (cd "$1/snapshots" && grep -rFf - --include='*.index' --devices=skip .) | head -n "$2" | tr '\n' '\0'
    cat >/dev/null
  }
  record ''
}

# fill_pack STATE_DIR ID OFFSET COUNT
fill_pack() { with_bytes "$1" "$4" write_at "$1/snapshots/incoming.$2" "$3"; }

# write_at FILE OFFSET. Past the file's end, dd would leave zeros in place of what was removed.
write_at() {
  (($2 == 0 || $2 <= $(stat -c %s "$1" || echo 0))) || { echo "a part of it was removed meanwhile; try again" && return 1; }
  dd bs=1M oflag=seek_bytes "seek=$2" conv=notrunc status=none "of=$1"
}

# seal_pack STATE_DIR ID SIZE COUNT, from the lines of its index.
seal_pack() { with_bytes "$1" "$4" write_index "$1/snapshots" "${@:2}"; }

write_index() {
  local sum
  [[ -e $1/$2.pack ]] || { chmod 400 "$1/incoming.$2" && mv -T "$1/incoming.$2" "$1/$2.pack"; } || return
  sum=$(cksum <"$1/$2.pack") || return
  [[ ${sum#* } == "$3" ]] || { echo "a pack has lost some of its bytes" && return 1; }
  write_whole "$1/$2.index" $((${#sum} + 1 + $4)) "$sum"$'\n'
}

# name_snapshot STATE_DIR HEX COUNT, from its ranges.
name_snapshot() { with_bytes "$1" "$3" write_whole "$1/snapshots/$2.ranges" "$3"; }

# Fails if a snapshot's pack is gone or altered, and removes that pack, so that it is sent again.
packs_intact() {
  local pack sum damaged=
  while read -r pack; do
    is name "$pack" && read -r sum <"$1/$pack.index" && [[ $(cksum <"$1/$pack.pack") == "$sum" ]] && continue
    is name "$pack" && rm -f "$1/$pack".{index,pack}
    damaged=yes
  done < <(cut -d ' ' -f 1 "$1/$2.ranges" | sort -u)
  [[ -z $damaged ]]
}

# extract STORE HEX DIRECTORY, which must be new. In one run, GNU tar writes nothing outside it: it
# refuses "..", and makes a link that leads out only when all else is written.
extract() (
  local pack offset length
  mkdir "$3" || return
  set -o pipefail
  while read -r pack offset length; do
    is name "$pack" && is number "$offset" && is number "$length" &&
      dd "if=$1/$pack.pack" bs=1M iflag=skip_bytes,count_bytes "skip=$offset" "count=$length" status=none || exit
  done <"$1/$2.ranges" | TAR_OPTIONS='' tar -xif - -b 256 -B -C "$3" --touch --no-same-owner --no-same-permissions
)
