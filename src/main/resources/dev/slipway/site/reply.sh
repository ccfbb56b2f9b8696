# shellcheck shell=bash
# A request is these scripts followed by lines of `call VERB ARGUMENT...`. The reply is names and
# values, each ended by NUL, after a marker that sets it apart from a login shell's banners.

# A call that has begun runs to its end, even if the connection drops.
trap '' HUP PIPE

say() { printf '%s\0%s\0' "$1" "${2-}"; }

# Says the content of file $2, if there is one, without starting a process.
say_file() {
  local content
  [[ -f $2 ]] || return 0
  IFS= read -r -d '' content <"$2"
  say "$1" "$content"
}

call() {
  say call "$1"
  "$@"
}

# Runs a command and, if it fails, says what it printed.
try() {
  local output
  output=$("$@" 2>&1) && return
  say error "${output:-$1 failed}"
  return 1
}

printf '\n--slipway--\n'
