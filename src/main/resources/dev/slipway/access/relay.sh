# shellcheck shell=bash
# Runs on a compute node and carries any number of connections to its ports, so that a browser
# costs one step and one channel. srun passes output on by lines, so bytes travel as base 64.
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

relay() {
  local verb id rest socket other
  local -A sockets=() readers=()
  export LC_ALL=C
  trap 'kill "${readers[@]}" 2>/dev/null' EXIT
  echo ready
  while read -r verb id rest; do
    # Whoever may forward ports may not run commands, so nothing unchecked gets near an expansion.
    [[ $id =~ ^[0-9]{1,18}$ ]] || continue
    if [[ $verb == open && $rest =~ ^[0-9]{1,5}$ && -z ${sockets[$id]} ]]; then
      if ((${#sockets[@]} >= 200)); then
        echo "refused $id 200 connections are open already"
      elif { exec {socket}<>"/dev/tcp/127.0.0.1/$rest" || exec {socket}<>"/dev/tcp/::1/$rest" ||
        exec {socket}<>"/dev/tcp/$HOSTNAME/$rest"; } 2>/dev/null; then
        (
          for other in "${sockets[@]}"; do exec {other}>&-; done
          pass_back "$id" 2>/dev/null
        ) <&"$socket" &
        sockets[$id]=$socket readers[$id]=$!
      else
        echo "refused $id nothing listens on port $rest of $HOSTNAME"
      fi
    elif [[ $verb == data && ${sockets[$id]} ]]; then
      base64 -d <<<"$rest" 2>/dev/null 1>&"${sockets[$id]}"
    elif [[ $verb == close && ${sockets[$id]} ]]; then
      kill "${readers[$id]}" 2>/dev/null
      socket=${sockets[$id]}
      exec {socket}>&-
      unset "sockets[$id]" "readers[$id]"
    fi
  done
}
