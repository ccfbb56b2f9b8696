# shellcheck shell=bash disable=SC2154,SC2034,SC2317 # parts share variables; traps and the init call functions
# One attempt of a job that has a command or roles.

# decide_for_tasks EVENT NAME=VALUE...
decide_for_tasks() {
  decide "$@" "restartWhen=$restart_when" "restartLimit=$restart_limit" "warned=$warned" \
    "log=$messages" "logStart=$log_start" "logs=$logs"
}

await_signal() {
  sleep 0.5
  decide_for_tasks tasks-end awaited=1
}

query_preemption() { decide_for_tasks tasks-end awaited=1 "preemptTime=$(query_job --Format=PreemptTime)"; }

back_off() { sleep 5; }

# No task can run without the init either, so all that is left is to say why.
without_init() {
  local why="there is no slipway-init for this node's architecture, $architecture, in $init"
  [[ -f $init_program ]] && why="$init_program may not be run: the state directory's file system is mounted noexec"
  [[ -x $init_program ]] && why="$init_program does not run on this node; the job's log may say why"
  [[ $1 == term ]] && return
  restore_logs
  [[ $1 != tasks-start ]] || begin "$messages"
  say "$why"
  ((code > 0)) || code=125
  [[ $terminated ]] ||
    conclude "${attempt##*/}" "$code" "node=${SLURMD_NODENAME-}" "message=$why" cause=Error "exitCode=$code"
  exit "$code"
}

# SIGKILL may come before the init has answered, and a record with no cause would blame the node.
# Once the tasks are gone, the decision on their end takes the signal into account.
on_term() {
  interrupted=1
  [[ $terminated ]] && return
  terminated=1
  [[ $child ]] || return 0
  note "${attempt##*/}" cause=Signalled
  [[ -e $attempt/enter ]] || kill -TERM -- "-$child" 2>/dev/null
  decide_for_tasks term
}

# The time limit is near.
on_warning() {
  interrupted=1 warned=1
  [[ -z $child ]] || control_job scancel "--signal=$checkpoint_signal"
}

# The job's directory is the workload's to empty or remove, so Slurm writes its log among the records.
restore_logs() {
  [[ -d $own ]] || return 0
  [[ -d $logs ]] || mkdir -p "$logs"
  [[ ! $output -ef $own/${output##*/} || $output -ef $directory/logs/${output##*/} ]] ||
    ln -f "$output" "$directory/logs/"
}

# srun gets a process group of its own, because on SIGTERM it kills the tasks at once.
run_tasks() {
  set -m
  launch </dev/null &
  child=$!
  set +m
  await
  [[ -z $image ]] || remove_scratch
  restore_logs
}

warned=''
logs=$directory/logs/${SLURM_ARRAY_TASK_ID:+index-$SLURM_ARRAY_TASK_ID/}attempt-$number
log_start=$(stat -c %s "$messages" 2>/dev/null || echo 0)
find_variables
expand_for workingDir "${working_dir:-.}" || expanded=.
case $expanded in
  .) workdir=$directory ;;
  /*) workdir=$expanded ;;
  *) workdir=$directory/$expanded ;;
esac

claim
if [[ ! -x $init_program ]] || ! nothing_on_record; then
  decide_for_tasks tasks-start
fi
trap on_term TERM
[[ $checkpoint_signal ]] && trap on_warning URG
restore_logs
if ! { begin "$logs/$first_log" && reserve "$attempt/reserve"; }; then
  decide_for_tasks no-space
fi
cd "$workdir" 2>/dev/null || true
code=143
while true; do
  [[ $terminated ]] || run_tasks
  decide_for_tasks tasks-end
done
