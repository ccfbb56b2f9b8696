# shellcheck shell=bash disable=SC2154,SC2034,SC2317 # parts share variables; traps and the init call functions
# The attempts of a job that has a command or roles.

# decide_for_tasks EVENT NAME=VALUE...
decide_for_tasks() {
  decide "$@" "${restart_policy[@]}" "warned=$warned" "log=$messages" "logStart=$log_start" "logs=$logs" \
    "allocation=${SLURM_JOB_NODELIST-}" "used=$attempt_nodes"
}

# ask EVENT: a question that the init may answer with one of its own.
ask() {
  question=("$1")
  decide_for_tasks "$1"
}

# reply NAME=VALUE: asks the same again, with all that has been found out since.
reply() {
  question+=("$1")
  decide_for_tasks "${question[@]}"
}

await_signal() {
  sleep 0.5
  reply awaited=1
}

query_preemption() { reply "preemptTime=$(query_job --Format=PreemptTime)"; }

# In the background, so that SIGTERM is answered meanwhile. The tasks' lease runs out from the note.
survey() {
  local tasks_code=$code began=$SECONDS
  note "${attempt##*/}" surveying=1
  survey_nodes &
  child=$!
  await
  code=$tasks_code
  reply "surveyed=$((SECONDS - began))"
}

test_exclusion() {
  if is_schedulable_without "$1"; then
    reply excludable=true
  else
    say "Slurm could not schedule the job without $1, so that is not excluded"
    reply excludable=false
  fi
}

# take NUMBER WAIT_SECONDS NODES EXCLUDED
take() {
  number=$1 attempt_wait=$2 attempt_nodes=$3 excluded_nodes=$4 SLIPWAY_ATTEMPT=$1
  attempt=$own/attempts/$element.$number
  logs=$directory/logs/${SLURM_ARRAY_TASK_ID:+index-$SLURM_ARRAY_TASK_ID/}attempt-$number
}

open_attempt() {
  restore_logs
  if ! { begin "$logs/$first_log" && reserve "$attempt/reserve"; }; then
    decide_for_tasks no-space
  fi
  cd "$workdir" 2>/dev/null || true
  code=143
}

restart() {
  take "$@"
  restarted=1 log_start=$(stat -c %s "$messages" 2>/dev/null || echo 0)
  open_attempt
}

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

# The time limit is near. Slurm says so once, so tasks that have yet to start again are not started.
on_warning() {
  interrupted=1 warned=1
  [[ $child ]] || return 0
  [[ -z $restarted || -e $attempt/enter ]] || kill -TERM -- "-$child" 2>/dev/null
  control_job scancel "--signal=$checkpoint_signal"
}

# The job's directory is the workload's to empty or remove, so Slurm writes its log among the records.
restore_logs() {
  [[ -d $own ]] || return 0
  [[ -d $logs ]] || mkdir -p "$logs"
  [[ ! $output -ef $own/${output##*/} || $output -ef $directory/logs/${output##*/} ]] ||
    ln -f "$output" "$directory/logs/"
}

# What `setup` has left in the background is killed too, or it would meet the next attempt's.
await_in_place() {
  local group=$child limit
  limit_wait "$child" &
  limit=$!
  post_sentinels
  await
  disown "$limit"
  kill -KILL -- "$limit" "-$group" 2>/dev/null
}

# srun gets a process group of its own, because on SIGTERM it kills the tasks at once.
run_tasks() {
  set -m
  launch </dev/null &
  child=$!
  set +m
  if [[ $in_place ]]; then await_in_place; else await; fi
  [[ -z $image ]] || remove_scratch
  restore_logs
}

warned='' restarted='' step_seconds=''
take "$number" 0 '' ''
log_start=$(stat -c %s "$messages" 2>/dev/null || echo 0)
find_variables
expand_for workingDir "${working_dir:-.}" || expanded=.
case $expanded in
  .) workdir=$directory ;;
  /*) workdir=$expanded ;;
  *) workdir=$directory/$expanded ;;
esac

claim
if [[ ! -x $init_program || $task_count ]] || ! nothing_on_record; then
  ask tasks-start
fi
trap on_term TERM
[[ $checkpoint_signal ]] && trap on_warning URG
open_attempt
while true; do
  [[ $terminated || ($warned && $restarted) ]] || run_tasks
  ask tasks-end
done
