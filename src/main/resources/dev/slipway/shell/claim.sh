# shellcheck shell=bash
# Offers $2 as the holder of the start claim in directory $1, and succeeds if $2 holds it.
# A hard link is atomic on NFS too, and never shows a claim without its content.
claim_start() {
  local offer=$1/start.$2.$$.$RANDOM holder=
  if [[ ! -e $1/start && ! -L $1/start ]]; then
    echo "$2" >"$offer" && ln "$offer" "$1/start" 2>/dev/null
    rm -f "$offer"
  fi
  [[ -f $1/start ]] && read -r -d '' -n 64 holder <"$1/start"
  [[ $holder == "$2" ]]
}
