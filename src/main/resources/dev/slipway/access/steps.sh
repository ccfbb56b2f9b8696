# shellcheck shell=bash
# Visits to a running job, each an overlapping step of its allocation. $directory, $secrets,
# $job_id and $index (empty if none is chosen) are set before the call.
# shellcheck disable=SC2154

# Sets $running to "RAW_ID ID INDEX FIRST_NODE NODES" for each running element. Ids are reused, so
# a job is ours only if it runs our script.
find_running() {
  local queue raw id element node nodes script
  unset "${!SQUEUE_@}" "${!SCANCEL_@}"
  running=()
  queue=$(squeue --noheader --states=RUNNING "--jobs=$job_id" '--format=%A %i %K %B %D %o' 2>&1) ||
    [[ $queue == *'Invalid job id'* ]] || refuse "$queue"
  while read -r raw id element node nodes script; do
    [[ $element == N/A ]] && element=job
    if [[ $script == "${directory%/jobs/*}/records/${directory##*/}/batch"* && $id != *+[1-9]* && $element == "${index:-$element}" ]]; then
      running+=("$raw $id $element $node $nodes")
    fi
  done <<<"$queue"
  ((${#running[@]})) || refuse "${index:+element $index of }the job is not running"
}

# Sets $raw, $node and $nodes, and $attempt to the current attempt's records.
choose_element() {
  local element candidate latest=-1
  find_running
  ((${#running[@]} == 1)) || refuse "${#running[@]} elements of the array are running: choose one with --index"
  read -r raw _ element node nodes <<<"${running[0]}"
  for candidate in "${directory%/jobs/*}/records/${directory##*/}/attempts/$element".*; do
    [[ -e $candidate/started ]] && ((${candidate##*.} > latest)) && latest=${candidate##*.}
  done
  ((latest >= 0)) || refuse "the job is still starting: try again in a moment"
  attempt=${directory%/jobs/*}/records/${directory##*/}/attempts/$element.$latest
}

# choose_rank RANK: sets $node to its node. A script has no ranks, and keeps its own node.
choose_rank() {
  local deadline=$((SECONDS + 10))
  [[ $1 ]] || return 0
  until [[ -e $attempt/rank-$1 ]]; do
    if compgen -G "$attempt/rank-*" >/dev/null && (($1 >= $(sed -n 's/^env.WORLD_SIZE=//p' "$attempt"/rank-* | head -n 1))); then
      refuse "the job has no rank $1"
    fi
    ((SECONDS < deadline)) || refuse "rank $1 has not started yet: try again in a moment"
    sleep 0.2
  done
  node=$(sed -n 's/^node=//p' "$attempt/rank-$1")
}

# srun reports a task's exit code as an error of its own, which it is not.
step() {
  set -o pipefail
  export SLIPWAY_VISITOR=1
  {
    srun "--jobid=$raw" --overlap --job-name=slipway-visit --mpi=none --export=ALL --quiet "$@" 2>&1 >&3 |
      { grep --text --line-buffered -vE '^srun: error: [^ ]+: task 0: ' || true; } >&2
  } 3>&1
}

# A closed connection signals nobody who has no terminal, and the command would stay. So input
# comes as lines that each give the length of what follows, with 0 for its end; a true end of file
# means that the user has gone.
feed() {
  local length
  while read -r length; do
    if ((length)); then
      head -c "$length" | { cat || cat >/dev/null; } 2>/dev/null
    else
      exec >&-
    fi
  done
  kill -TERM 0
}

# Runs on the node, for a script.
as_script() {
  local entry
  if [[ -e $1 ]]; then
    while IFS= read -r -d '' entry; do export "${entry?}" 2>/dev/null; done <"$1"
  fi
  cd "$2" && exec "${@:3}"
}

# enter RANK TERMINAL COMMAND...
enter() {
  local rank=$1 terminal=$2 words=() word derived=
  shift 2
  choose_element
  choose_rank "$rank"
  if [[ $rank ]]; then
    derived=$attempt/env-$rank
    sed -n 's/^env\.//p' "$attempt/rank-$rank" | tr '\n' '\0' >"$derived.$$" && mv "$derived.$$" "$derived"
    while IFS= read -r -d '' word; do
      words+=("$word")
      [[ $word == */bin/slipway-init ]] && words+=(exec)
    done <"$attempt/enter"
    words+=(--env-file "$derived" --)
  else
    words=(bash -c "$(declare -f as_script)"$'\nas_script "$@"' slipway "$secrets/env" "$(sed -n 's/^workdir=//p' "$attempt/started")")
  fi
  words=(--nodes=1 --ntasks=1 "--nodelist=$node" "${words[@]}" "$@")
  echo ok
  if [[ $terminal ]]; then
    step --pty "${words[@]}"
  else
    with_input step "${words[@]}"
  fi
}

# Runs a command on what `feed` passes, in a process group that `feed` may end.
with_input() {
  local input
  exec {input}<&0
  set -m
  (
    set +m
    "$@" < <(feed <&"$input")
    code=$?
    kill $! 2>/dev/null
    exit "$code"
  ) &
  set +m
  wait $!
}

relay_on_node() {
  step --nodes=1 --ntasks=1 "--nodelist=$node" bash -c "$(declare -f relay connect pass_back)"$'\nrelay 127.0.0.1 ::1 "$HOSTNAME"'
}

# forward RANK, until the attempt ends and the node may be somebody else's.
forward() {
  choose_element
  choose_rank "$1"
  printf '%s\n' ok ready
  (
    until [[ -e $attempt/ended ]]; do sleep 2; done
    kill $$
  ) </dev/null >/dev/null 2>&1 &
  # Not in the environment, where the relay on the node would find it too.
  # shellcheck disable=SC2034 # relay reads it
  local onward=relay_on_node
  relay "$node"
}

# Prints what the init reported of each rank, and then what each node measures.
measure() {
  choose_element
  echo ok
  (cd "$attempt" && grep -sHE '^(role|cpus|gpus)=' rank-* | sed 's/^/placed /')
  step "--nodes=$nodes" "--ntasks=$nodes" --ntasks-per-node=1 bash -c "$(declare -f usage sample)"$'\nusage' </dev/null
}

# send SIGNAL TO, where TO is steps, batch, or either: the script's shell if it has no step.
send() {
  local element id steps output
  find_running
  for element in "${running[@]}"; do
    read -r _ id _ <<<"$element"
    steps=()
    if [[ $2 != batch ]]; then
      mapfile -t steps < <(squeue --noheader --steps "--jobs=${id%+*}" '--format=%i %j' | awk '$1 ~ /\.[0-9]+$/ && $2 != "slipway-visit" { print $1 }')
    fi
    if ((${#steps[@]} == 0)); then
      [[ $2 != steps ]] || refuse "the job's tasks have not started yet: try again in a moment"
      steps=(--batch "$id")
    fi
    output=$(scancel "--signal=$1" "${steps[@]}" 2>&1) || refuse "$output"
  done
  echo ok
}
