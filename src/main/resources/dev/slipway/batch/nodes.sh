# shellcheck shell=bash disable=SC2154,SC2034,SC2317 # parts share variables; the init and the nodes call functions
# What the batch script asks of the job's nodes, and of Slurm about them.

nodes_of_attempt() { scontrol show hostnames "${attempt_nodes:-$SLURM_JOB_NODELIST}"; }

# step_on NODE...: becomes an srun that runs $node_command once on each, beside the tasks.
step_on() {
  local list
  list=$(IFS=, && echo "$*")
  unset "${!SLURM_NTASKS_PER_@}" SLURM_GPUS SLURM_GPUS_PER_TASK SLURM_TRES_PER_TASK SLURM_DISTRIBUTION
  exec ${step_seconds:+timeout --signal=KILL "$step_seconds"} srun --overlap --job-name=slipway-visit --mpi=none --export=ALL \
    --kill-on-bad-exit=0 --wait=0 "--nodes=$#" "--ntasks=$#" --ntasks-per-node=1 "--nodelist=$list" "${node_command[@]}"
}

# ask_nodes RECORD SECONDS NODE...: runs $node_command on each, which adds NODE=NUMBER to the record.
# One dead node spoils a step for all, so those that are silent are asked again in smaller groups.
ask_nodes() {
  local record=$1 step_seconds=$2 silent size i
  shift 2
  (step_on "$@") </dev/null >>"$record"
  mapfile -t silent < <(printf '%s\n' "$@" | grep -vxFf <(cut -d = -f 1 "$record"))
  (($# > 1 && ${#silent[@]})) && allocation_stands || return 0
  size=$(((${#silent[@]} + 7) / 8))
  for ((i = 0; i < ${#silent[@]}; i += size)); do
    ask_nodes "$record" "$step_seconds" "${silent[@]:i:size}" &
  done
  wait
}

# Prints the nodes that Slurm still gives to this start of the job, if it runs.
allocated_nodes() {
  local state restarts list
  IFS='|' read -r state restarts list _ < <(query_job '--Format=State:|,RestartCnt:|,NodeList:|')
  [[ $state == RUNNING && $restarts == "${SLURM_RESTART_COUNT:-0}" ]] && echo "$list"
}

allocation_stands() { allocated_nodes >/dev/null; }

# On a node: runs nodeCheck, whose output goes to the job's log.
run_check() {
  timeout --kill-after=5 "$@" 2>&1 </dev/null | sed "s/^/nodeCheck on $SLURMD_NODENAME: /" >&2
  echo "$SLURMD_NODENAME=${PIPESTATUS[0]}"
}

check_nodes() {
  local node_command hosts
  ((${#node_check[@]})) || return 0
  node_command=(bash -c "$(declare -f run_check)"$'\nrun_check "$@"' slipway "$node_check_seconds" "${node_check[@]}")
  mapfile -t hosts < <(nodes_of_attempt)
  : >"$attempt/checks"
  ask_nodes "$attempt/checks" $((node_check_seconds + 20)) "${hosts[@]}"
  [[ $(grep -c '=0$' "$attempt/checks") == "${#hosts[@]}" ]] || exit 125
}

# On a node: kills what is left of the workload of job $1, which the init has marked. A job that the
# workload has submitted inherits the mark, but has an id of its own.
end_leftovers() {
  local left=() deadline=$((SECONDS + 20))
  while
    mapfile -t left < <(grep -lsazE "^SLIPWAY_DERIVED=$1( |\$)" /proc/[0-9]*/environ |
      xargs -r grep -lsazx "SLURM_JOB_ID=$1" | cut -d / -f 3)
    ((${#left[@]} && SECONDS < deadline))
  do
    kill -KILL "${left[@]}" 2>/dev/null
    sleep 0.05
  done
  echo "$SLURMD_NODENAME=${#left[@]}"
}

# A silent controller may mean that this node is the one that is cut off, so nothing is decided without it.
survey_nodes() {
  local node_command hosts
  node_command=(bash -c "$(declare -f end_leftovers)"$'\nend_leftovers "$1"' slipway "$SLURM_JOB_ID")
  hosts=$(allocated_nodes || { await_controller && allocated_nodes; }) || return 0
  mapfile -t hosts < <(scontrol show hostnames "$hosts")
  ask_nodes "$attempt/survey" 30 "${hosts[@]}" 2>/dev/null
}

# The job's own list, and the suspects in $1.
exclusion() { echo "$own_exclusion${own_exclusion:+${1:+,}}$1"; }

# Whether sbatch would take the job without these nodes, in the partition that it has now.
is_schedulable_without() {
  local words list
  list=$(exclusion "$1")
  mapfile -d '' words <"$own/arguments"
  [[ -z $1 ]] || slurm timeout 5 sbatch --test-only "${words[@]:0:${#words[@]}-1}" "--exclude=$list" \
    ${SLURM_JOB_PARTITION:+"--partition=$SLURM_JOB_PARTITION"} "${words[-1]}" &>/dev/null
}

exclude() {
  local list
  list=$(exclusion "$1")
  job_word=JobId=$self control_job scontrol update "ExcNodeList=$list"
}
