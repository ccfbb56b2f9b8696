# shellcheck shell=bash
# What the host's side and the inside both need.

say() { printf 'sandbox: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

# A process is recorded as "PID START", so that a stranger who inherits the number is never signalled.
identify() {
  local stat fields
  { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return 1
  read -ra fields <<<"${stat##*) }"
  [[ ${fields[0]} != Z ]] && echo "$1 ${fields[19]}"
}

# Prints the process id recorded in a file, if that process still lives.
living_pid() {
  local pid start
  { read -r pid start <"$1"; } 2>/dev/null || return 1
  [[ $(identify "$pid") == "$pid $start" ]] && echo "$pid"
}

has_ended() { ! living_pid "$1" >/dev/null; }

# within SECONDS COMMAND...: repeats the command until it succeeds.
within() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || return 1
    sleep 0.2
  done
}
