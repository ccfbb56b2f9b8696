# shellcheck shell=bash
# Carries any number of connections to a node's ports, so that a browser costs one channel. It
# connects from the login node, where it listens on nothing. For a port that is not reachable from
# there, such as one bound to the node's loopback, it hands over to a copy of itself in a step on
# the node. srun passes output on by lines, so bytes travel as base 64.
#   from the plugin: open ID PORT | data ID BASE64 | close ID
#   to the plugin:   ready | data ID BASE64 | closed ID | refused ID WHY

# pass_back ID, from standard input. Each line is one write, and short enough to stay whole.
pass_back() {
  local first lines
  # The wait is in the shell itself, so that killing the shell closes the socket.
  while IFS= read -r -d '' -n 1 first; do
    mapfile -t lines < <({
      if [[ $first ]]; then printf %s "$first"; else printf '\0'; fi
      if read -r -t 0; then dd bs=1M count=1 status=none; fi
    } | base64 -w 960)
    printf "data $1 %s\n" "${lines[@]}"
  done
  echo "closed $1"
}

# connect PORT HOST...: sets $socket. A firewall may drop the attempt, so an alarm cuts it short.
connect() {
  local host alarm self=$BASHPID
  for host in "${@:2}"; do
    (sleep 2 && kill -ALRM "$self") </dev/null >/dev/null &
    alarm=$!
    socket=
    exec {socket}<>"/dev/tcp/$host/$1"
    kill "$alarm" || silent[$1]=yes
    [[ $socket ]] && return
  done
  return 1
} 2>/dev/null

# relay HOST...: with $onward set, that command starts the relay that takes what this one cannot.
relay() {
  local verb id rest socket other next
  local -A sockets=() readers=() silent=()
  # shellcheck disable=SC2034 # the trap reads it
  owner=$BASHPID
  export LC_ALL=C
  # A subshell that is killed just after its fork still has this trap, and the list of jobs.
  trap '((BASHPID != owner)) || kill $(jobs -p) 2>/dev/null' EXIT
  trap : ALRM PIPE
  while read -r verb id rest; do
    # Whoever may forward ports may not run commands, so nothing unchecked gets near an expansion.
    [[ $id =~ ^[0-9]{1,18}$ && ($verb != open || $rest =~ ^[0-9]{1,5}$) ]] || continue
    if [[ ${sockets[$id]} && $verb == data ]]; then
      base64 -d <<<"$rest" 2>/dev/null 1>&"${sockets[$id]}"
    elif [[ ${sockets[$id]} ]]; then
      kill "${readers[$id]}" 2>/dev/null
      socket=${sockets[$id]}
      exec {socket}>&-
      unset "sockets[$id]" "readers[$id]"
    elif [[ $verb == open ]] && ((${#sockets[@]} >= 200)); then
      echo "refused $id 200 connections are open already"
    elif [[ $verb == open && -z ${silent[$rest]} ]] && connect "$rest" "$@"; then
      (
        for other in "${sockets[@]}" $next; do exec {other}>&-; done
        pass_back "$id" 2>/dev/null
      ) <&"$socket" &
      sockets[$id]=$socket readers[$id]=$!
    elif [[ ${onward-} && ($verb == open || $next) ]]; then
      [[ $next ]] || exec {next}> >(
        for other in "${sockets[@]}"; do exec {other}>&-; done
        "$onward" | grep --line-buffered ''
      )
      echo "$verb $id $rest" 2>/dev/null 1>&"$next" || exit
    elif [[ $verb == open ]]; then
      echo "refused $id nothing listens on port $rest of $HOSTNAME"
    fi
  done
}
