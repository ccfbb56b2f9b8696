# shellcheck shell=bash disable=SC2154 # choose_element sets $attempt and $node
# Joins the channel to `slipway-init tunnel` on a job's node.

# forward STATE_DIR KEY JOB_ID INDEX RANK INIT, until the attempt ends and the node may be somebody else's.
forward() {
  local from to socket line said='' port ours theirs answer='' service=()
  choose_element "$@"
  choose_rank "$5"
  mapfile -t service < <(grep --devices=skip -sE '^env\.(SOCKET|PORT)=' "$attempt/rank-0" | sort -r | cut -d = -f 2-)
  set -m
  # shellcheck disable=SC2016 # for the node's shell
  coproc far_end {
    set +m
    step --unbuffered --nodes=1 --ntasks=1 "--nodelist=$node" \
      bash -c 'exec "$0/$(uname -m)/bin/slipway-init" tunnel "$@" 2>&1' "$6" "${service[@]}" 2>&1
  }
  set +m
  exec {from}<&"${far_end[0]}" {to}>&"${far_end[1]}"
  while IFS= read -r line && [[ $line != 'tunnel '* ]]; do said=$line; done <&"$from"
  read -r _ port ours theirs <<<"$line"
  is number "$port" || refuse "the tunnel did not start on $node: $said"
  if connect "$node" "$port"; then
    printf %s "$ours" >&"$socket"
    read -r -t 5 -n "${#theirs}" answer <&"$socket"
  fi
  if [[ $answer == "$theirs" ]]; then
    echo y >&"$to"
    # srun has ports of its own. The step outlives it, and ends with the connection.
    read -r -t 30 _ <&"$from"
    kill -KILL -- "-$far_end_PID"
    from=$socket to=$socket
  else
    echo n >&"$to"
  fi
  echo ok
  carry "$from" "$to"
}

# connect HOST PORT: sets $socket. A firewall may drop the attempt, so an alarm cuts it short.
connect() {
  local alarm self=$BASHPID
  trap : ALRM
  (sleep 2 && kill -ALRM "$self") </dev/null >/dev/null &
  alarm=$!
  socket=
  exec {socket}<>"/dev/tcp/$1/$2"
  kill "$alarm"
  [[ $socket ]]
} 2>/dev/null

# carry FROM TO: copies both ways, until either way or the attempt has ended.
carry() {
  local input
  exec {input}<&0
  set -m
  (
    set +m
    copy_then_end <&"$input" >&"$2" &
    copy_then_end <&"$1" &
    until grep --devices=skip -qs '^time=.' "$attempt/ended"; do sleep 2; done
    kill 0
  ) 2>/dev/null &
  set +m
  wait $!
} 2>/dev/null

copy_then_end() {
  cat
  kill 0
}
