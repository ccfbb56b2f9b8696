# shellcheck shell=bash
# A user's commands in a running job, each an overlapping step of its allocation. The first four
# arguments of each verb are STATE_DIR KEY JOB_ID INDEX. The first line printed is "ok", or "conflict WHY".
# shellcheck disable=SC2154 # find_records sets $own

refuse() {
  echo "conflict ${1//$'\n'/ }"
  exit 1
}

# Sets $running to "RAW_ID ID INDEX FIRST_NODE NODES" for each running element. Ids are reused, so
# a job is ours only if it runs our script.
find_running() {
  local queue raw id element node nodes script index=$4 keeper
  find_records "$1" "$2"
  keeper=$own
  if find_allocation "$1"; then
    refresh "$own"
    grep --devices=skip -qsx state=RUNNING "$own/turn" || refuse "the job is not running"
  fi
  running=()
  queue=$(slurm squeue --noheader --states=RUNNING "--jobs=$3" '--format=%A %i %K %B %D %o' 2>&1) ||
    [[ $queue == *'Invalid job id'* ]] || refuse "$queue"
  while read -r raw id element node nodes script; do
    [[ $element == N/A ]] && element=job
    if [[ $script == "$keeper/batch"* && $id != *+[1-9]* && $element == "${index:-$element}" ]]; then
      running+=("$raw $id $element $node $nodes")
    fi
  done <<<"$queue"
  ((${#running[@]})) || refuse "${index:+element $index of }the job is not running"
}

# Sets $raw, $id, $element, $node and $nodes, and $attempt to the current attempt's records.
choose_element() {
  find_running "$@"
  ((${#running[@]} == 1)) || refuse "${#running[@]} elements of the array are running: choose one with --index"
  read -r raw id element node nodes <<<"${running[0]}"
  latest_attempt "$element"
  attempt=$own/attempts/$attempt
  refresh "$attempt"
  [[ -f $attempt/started ]] || refuse "the job is still starting: try again in a moment"
}

# choose_rank RANK: sets $node to its node. A script has no ranks, and keeps its own node.
choose_rank() {
  local size deadline=$((SECONDS + 10))
  [[ $1 ]] || return 0
  until [[ -f $attempt/rank-$1 ]]; do
    size=$(grep --devices=skip -sh '^env.WORLD_SIZE=' "$attempt"/rank-* /dev/null | head -n 1)
    is number "${size#*=}" && (($1 >= ${size#*=})) && refuse "the job has no rank $1"
    ((SECONDS < deadline)) || refuse "rank $1 has not started yet: try again in a moment"
    sleep 0.2
    refresh "$attempt"
  done
  node=$(sed -n 's/^node=//p' "$attempt/rank-$1")
}

# srun reports a task's exit code as an error of its own, which it is not.
step() {
  set -o pipefail
  export SLIPWAY_VISITOR=1
  {
    srun ${slurm_cluster:+"--clusters=$slurm_cluster"} "--jobid=$raw" --overlap --job-name=slipway-visit --mpi=none --export=ALL --quiet "$@" 2>&1 >&3 |
      { grep --text --line-buffered -vE '^srun: error: [^ ]+: task 0: |pyxis: ignoring --container-mounts' || true; } >&2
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

# as_script ENV_FILE ENV_FILE DIRECTORY COMMAND...: runs on the node, for a script.
as_script() {
  local entry
  while IFS= read -r -d '' entry; do export "${entry?}" 2>/dev/null; done < <(cat "$1" "$2" 2>/dev/null)
  cd "$3" && exec "${@:4}"
}

# beside_rank RANK: sets $words to srun's options and the command that lead to a task's container, variables and GPUs.
beside_rank() {
  local word gpus derived=$attempt/env-$1
  [[ -f $attempt/enter ]] || refuse "the record $attempt/enter is damaged"
  sed -n 's/^env\.//p' "$attempt/rank-$1" | tr '\n' '\0' >"$derived.$$" && mv "$derived.$$" "$derived"
  gpus=$(sed -n 's/^visitorGpus=//p' "$attempt/rank-$1")
  is number "$gpus" && words+=("--gpus-per-node=$gpus")
  while IFS= read -r -d '' word; do
    # srun would run those on the login node.
    [[ $forced && $word == --@(prol|ep)* ]] && refuse "the site's slipway-gate takes no $word"
    [[ $word == --container-image=* ]] && join_pyxis_container
    words+=("$word")
    [[ $word == */bin/slipway-init ]] && words+=(exec)
  done <"$attempt/enter"
  [[ $(head -z -n 1 "$attempt/enter" | tr -d '\0') == */bin/slipway-init ]] || forget_host_software
  words+=(--env-file "$derived" --)
}

# Pyxis names a step's container after the step, and attaches to a container whose name it is given.
# Where it mounts images and so keeps no names, it starts another, which needs the driver too.
join_pyxis_container() {
  local step entry
  step=$(task_steps "$raw" "$id" | sed 's/.*\.//' | sort -n | tail -n 1)
  [[ -z $step ]] || words+=("--container-name=$raw.$step")
  while IFS= read -r entry; do export "${entry?}"; done < <(grep --devices=skip -sE '^NVIDIA_[A-Z_]+=' "$attempt/driver")
}

# task_steps RAW_ID ID: the job's own steps. Under enable_stepmgr, squeue leaves them out and scontrol has them.
task_steps() {
  {
    slurm squeue --noheader --steps "--jobs=${2%+*}" '--format=%i %j' | grep -E '^[^ ]+\.[0-9]+ ' ||
      slurm scontrol --oneliner show step "$1" | sed -n 's/^StepId=\([^ ]*\) .* Name=\([^ ]*\).*/\1 \2/p'
  } | awk '$1 ~ /\.[0-9]+$/ && $2 != "slipway-visit" { print $1 }'
}

# enter ... RANK TERMINAL COMMAND...
enter() {
  local secrets=$1/secrets/$2 rank=$5 terminal=$6 words=()
  [[ -z $terminal || -t 1 ]] || refuse "the site gives this key no terminal: add --tty=false"
  choose_element "$@"
  shift 6
  choose_rank "$rank"
  if [[ $rank ]]; then
    beside_rank "$rank"
  else
    words=(bash -c "$(declare -f as_script)"$'\nas_script "$@"' slipway "$secrets/env" "$secrets/variables.$element" "$(sed -n 's/^workdir=//p' "$attempt/started")")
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

# Prints what the init reported of each rank, and then what each node measures.
measure() {
  local gpus
  choose_element "$@"
  echo ok
  (cd "$attempt" && grep --devices=skip -sHE '^(role|cpus|gpus|gpuUuids)=' rank-* /dev/null | sed 's/^/placed /')
  # Under --gpus-per-task, a step gets one task's GPUs unless it asks for all.
  gpus=$(grep --devices=skip -shE '^(node|visitorGpus)=' "$attempt"/rank-* /dev/null |
    awk -F = '$1 == "node" { node = $2; next } !seen[node]++ { sum += $2 } END { if (sum) print sum }')
  step "--nodes=$nodes" "--ntasks=$nodes" --ntasks-per-node=1 ${gpus:+"--gpus=$gpus"} bash -c "$(declare -f usage sample gpu_loads)"$'\nusage; gpu_loads "$@"' \
    slipway "$(sed -n 's/^init=//p' "$attempt/started")" "$1/secrets/$2/env" </dev/null
}

# send ... SIGNAL TO, where TO is steps, batch, or either: the script's shell if it has no step.
send() {
  local element raw id steps output
  find_running "$@"
  shift 4
  for element in "${running[@]}"; do
    read -r raw id _ <<<"$element"
    steps=()
    if [[ $2 != batch ]]; then
      mapfile -t steps < <(task_steps "$raw" "$id")
    fi
    if ((${#steps[@]} == 0)); then
      [[ $2 != steps ]] || refuse "the job's tasks have not started yet: try again in a moment"
      steps=(--batch "$id")
    fi
    output=$(slurm scancel "--signal=$1" "${steps[@]}" 2>&1) || refuse "$output"
  done
  echo ok
}

# cancel_elements ... JOB...: each is the array's id with a list of indices.
cancel_elements() {
  local own output
  find_records "$1" "$2"
  output=$(slurm squeue --noheader "--jobs=$3" --format=%o 2>&1) || refuse "$output"
  [[ $output == "$own/batch"* ]] || refuse "no element of the array is left in Slurm"
  output=$(slurm scancel "${@:5}" 2>&1) || refuse "$output"
  echo ok
}
