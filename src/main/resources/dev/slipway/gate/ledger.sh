# shellcheck shell=bash disable=SC2154 # find_records sets $own, and read_record $content
# A packed array's ledger, as bytes. What they mean is for the class Ledger to say.

# ledger STATE_DIR KEY WHAT NUMBER: a record for each of some claims from that number on; or else one
# with a part of the record "elements" or of a journal, from that offset on.
ledger() {
  local own content number=$4 bytes=0 file
  find_records "$1" "$2"
  record ok
  if [[ $3 == claims ]]; then
    [[ -e $own/ledger/claim.$number ]] || refresh "$own" "$own/ledger"
    while ((bytes < 4 << 20)) && read_record "$own/ledger/claim.$((number++))" $((16 << 20)); do
      record "${content:-damaged}"
      bytes=$((bytes + ${#content}))
    done
  else
    if [[ $3 == elements ]]; then file=$own/elements; else file=$own/ledger/$3; fi
    [[ -f $file && ! -L $file ]] && content=$(tail -c "+$((number + 1))" "$file" | head -c $((8 << 20)) | tr '\0' '?' && echo .)
    [[ ${content:-.} == . ]] || record "${content%.}"
  fi
  record ''
}

# cancel_packed STATE_DIR KEY INDICES: adds the next claim, for the workers to find.
cancel_packed() {
  local own offer number=1
  find_records "$1" "$2"
  offer=$own/ledger/offer.$$.$RANDOM
  mkdir "$own/ledger" 2>/dev/null
  echo "cancel $3" >"$offer" || refuse "$own/ledger cannot be written"
  while [[ -e $own/ledger/claim.$number ]]; do number=$((number + 1)); done
  until ln -T "$offer" "$own/ledger/claim.$number" 2>/dev/null; do
    refresh "$own/ledger"
    [[ -e $own/ledger/claim.$number ]] || refuse "$own/ledger cannot be written"
    number=$((number + 1))
  done
  rm -f "$offer"
  echo ok
}
