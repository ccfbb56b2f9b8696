# shellcheck shell=bash disable=SC2154 # verbs.sh comes before this text
# A channel, from its greeting to its end. Every word that travels ends in NUL.
#
#   gate:      "slipway-gate PROTOCOL", on a line
#   operator:  MODE; "login" if the account's profile is to be read; and the cluster for -M, if any
#   gate:      "slipway-gate ready" and the mode's verbs, on a line of each output, which ends the profile's banners
#   operator:  requests. Each is SECONDS COUNT and so many words: for each call, its length and its words.
#
# In the mode "jobs" a call is answered with names and values, the last of which is "end".

# Bytes that one request's replies may hold before its other calls are left for later.
ENOUGH_SAID=$((4 << 20))

say() {
  printf '%s\0%s\0' "$1" "${2-}"
  said=$((said + ${#2}))
}

# Runs a command and, if it fails, says what it printed.
try() {
  local output
  output=$("$@" 2>&1) && return
  output=${output:-$1 failed}
  say error "${output:0:2000}"
  return 1
}

# Sets $request to its words, and $limit to its seconds. Fails if none comes within $1 seconds.
read_request() {
  local count
  IFS= read -r -d '' -t "$1" -u "$input" limit && IFS= read -r -d '' -u "$input" count &&
    is number "$limit" && is number "$count" && ((count > 0)) &&
    mapfile -d '' -n "$count" -u "$input" request && ((${#request[@]} == count))
}

# allowed VERB ARGUMENT...
allowed() {
  local kind
  [[ $1 != *[!a-z_]* && ${GATE_VERBS[$mode / $1]-off} != off ]] || return
  set -f
  # shellcheck disable=SC2206 # a list of words
  local kinds=(${GATE_VERBS[$mode / $1]})
  set +f
  shift
  for kind in "${kinds[@]}"; do
    if [[ $kind == *... ]]; then
      while (($#)); do is "${kind%...}" "$1" && shift || return; done
    else
      (($#)) && is "$kind" "$1" && shift || return
    fi
  done
  (($# == 0))
}

# Carries out the calls of a request, each through the function $1. One that is not allowed ends the channel.
each_call() {
  local at=0 length call
  while ((at < ${#request[@]})); do
    length=${request[at]}
    is number "$length" && call=("${request[@]:at+1:length}") && allowed "${call[@]}" || return
    "$1" "${call[@]}"
    at=$((at + 1 + length))
  done
}

# A slow sbatch or a large directory must not keep the operator from hearing of the calls before it.
answer() {
  if [[ $answered ]] && ((SECONDS >= 5 || said > ENOUGH_SAID)); then say postponed; else "$@"; fi
  answered=yes
  say end
}

# Prints the bytes that follow a request. They come in pieces, each after its length; 0 is their end.
payload() {
  local length
  while IFS= read -r -d '' -u "$input" length && is number "$length" && ((length)); do
    head -c "$length" <&"$input"
  done
}

# unpack DIRECTORY TAR_OPTION...: the payload is read to its end, whatever becomes of tar.
unpack() {
  payload | {
    mkdir -p "$1" && cd "$1" && tar -xf - "${@:2}"
    set -- $?
    cat >/dev/null
    return "$1"
  }
}

# Ends process group $1 unless each line of input, a number of seconds, is followed by another in time.
kill_when_overdue() {
  local seconds=60
  while true; do
    read -r -t "$seconds" seconds && continue
    (($? > 128)) && kill -KILL -- "-$1"
    return
  done
}

# serve IDLE_SECONDS FUNCTION: answers requests, in a process group that no request can keep past its limit.
serve() {
  local request limit said answered timer group
  # A call that has begun runs to its end, even if the connection drops.
  trap '' HUP PIPE
  exec 2>/dev/null </dev/null
  set -m
  {
    set +m
    group=$BASHPID
    exec {timer}> >(kill_when_overdue "$group" >/dev/null)
    while echo "$(($1 + 60))" >&"$timer" && read_request "$1"; do
      echo "$limit" >&"$timer"
      SECONDS=0 said=0 answered=
      each_call "$2" || break
    done
  } &
  set +m
  wait $!
}

as_it_is() { "$@"; }

# Starts this program again under the account's login shell, so that Slurm's commands see the
# environment, limits and umask that its owner would have. Only on standard input does tcsh take a
# command as a login shell, and it closes every other descriptor; so the channel follows the command.
# fish runs nothing of its standard input until that has ended.
log_in() {
  local command="exec bash \"\$SLIPWAY_GATE\" $* --mode=$mode --cluster=$slurm_cluster"
  export SLIPWAY_GATE=$0
  [[ ${SHELL-} != */fish ]] || exec "$SHELL" -l -c "$command"
  exec "${SHELL:-/bin/sh}" -l < <(
    echo "$command"
    [[ -t $input ]] || exec cat <&"$input" 2>/dev/null
  )
}

read_greeting() {
  IFS= read -r -d '' mode && IFS= read -r -d '' login && IFS= read -r -d '' slurm_cluster && is name "$mode" && is cluster "$slurm_cluster"
}

main() {
  local temporary mode slurm_cluster login input request limit
  read_options "$@"
  # A profile's TMOUT would end every read that waits so long.
  unset SLIPWAY_GATE TMOUT
  shopt -s nullglob
  set +h
  [[ $mode && -t 1 ]] && exec <&1
  exec {input}<&0
  if [[ -z $mode ]]; then
    [[ -t 0 ]] && stty raw -echo
    printf '\nslipway-gate %s\n' "$GATE_PROTOCOL"
    read_greeting || usage_error "this key is for Slipway's operator, and runs nothing else"
    [[ $login == login ]] && log_in "$@"
  fi
  [[ $temporary ]] && rm -f "$0"
  # Jobs inherit it, in place of any default that the profile has set.
  [[ $slurm_cluster ]] && export SLURM_CLUSTERS=$slurm_cluster
  [[ -t 0 ]] || printf '\nslipway-gate ready\n' >&2
  printf '\nslipway-gate ready '
  list_verbs
  echo
  case $mode in
    jobs) serve 900 answer ;;
    files) LC_ALL=C serve 20 as_it_is ;;
    session) read_request 60 && exec {input}<&- && allowed "${request[@]:1}" && "${request[@]:1}" ;;
  esac
}

main "$@"
