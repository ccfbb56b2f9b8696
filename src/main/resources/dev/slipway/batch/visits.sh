# shellcheck shell=bash disable=SC2154 # the settings and start.sh come before this text
# What the job's program has a node do, in a step of its own. A node answers with NODE=NUMBER.

# check_node SECONDS COMMAND...: its output goes to the job's log.
check_node() {
  (become timeout --kill-after=5 "$@") 2>&1 </dev/null | sed "s/^/nodeCheck on $SLURMD_NODENAME: /" >&2
  echo "$SLURMD_NODENAME=${PIPESTATUS[0]}"
}

# Kills what is left of the workload, which the init has marked. A job that the workload has
# submitted inherits the mark, but has an id of its own.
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

# with_heartbeat SRUN...: the step of a sentinel hears from the batch script's node through its input.
with_heartbeat() { become "$@" &>/dev/null < <(while echo; do sleep 10; done); }

# watch_heartbeat BATCH_NODE: a sentinel has the init ask Slurm only while that node is silent.
watch_heartbeat() {
  trap '' HUP INT USR1 USR2
  while true; do
    read -r -t 30 _ || {
      "$init_program" job-sentinel "$own" "$1"
      sleep 5
    }
  done
}
