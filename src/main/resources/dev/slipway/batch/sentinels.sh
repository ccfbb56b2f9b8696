# shellcheck shell=bash disable=SC2154,SC2034,SC2317 # parts share variables; the nodes call functions
# What keeps a job with restarts in place from waiting on a node that has died.

sentinels=()

# On another node. With --no-kill, Slurm lets a job run on without the node of its batch script, so
# somebody must requeue it. Slurm is asked only while the script's heartbeat is missing.
guard_batch_node() {
  local self=$1 batch_node=$2 list
  trap '' HUP INT USR1 USR2
  while true; do
    read -r -t 30 _ && continue
    if list=$(allocated_nodes) && ! scontrol show hostnames "$list" | grep -qxF "$batch_node"; then
      slurm scontrol requeue "$self"
    fi
    sleep 5
  done
}

# Two of the other nodes keep that watch, each in a step that the other's death does not end.
post_sentinels() {
  local node node_command
  [[ $task_count ]] || return 0
  ((${#sentinels[@]} == 0)) || kill -TERM "${sentinels[@]}" 2>/dev/null
  sentinels=()
  node_command=(bash -c "$(declare -f slurm query_job allocated_nodes guard_batch_node)"$'\nguard_batch_node "$@"' slipway "$self" "$SLURMD_NODENAME")
  while read -r node; do
    step_on "$node" < <(while echo; do sleep 10; done) &>/dev/null &
    sentinels+=($!)
  done < <(scontrol show hostnames "$(allocated_nodes)" | grep -vxF "$SLURMD_NODENAME" | tail -n 2)
}

# limit_wait SRUN_PID: once srun has killed its step, it waits for a dead node's tasks until Slurm
# gives the node up, which takes five minutes by default. The survey can tell sooner.
limit_wait() {
  local from
  until [[ -e $attempt/enter ]]; do sleep 0.5; done
  from=$(stat -c %s "$messages")
  until tail -c "+$((from + 1))" "$messages" | tail -c 65536 | grep -qa '^srun: .*Terminating StepId'; do sleep 2; done
  sleep 5
  say "srun is still waiting for tasks that it has killed; asking their nodes"
  kill -KILL "$1"
}
