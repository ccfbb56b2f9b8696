# shellcheck shell=bash disable=SC2154,SC2034 # the settings and other parts share these variables
# One attempt of a job that has a command or roles.

# Why the operator stopped the tasks, if it did.
ordered_cause() {
  if [[ -e $own/cancel ]]; then echo Cancelled; elif [[ -e $own/suspend ]]; then echo Suspended; fi
}

# Slurm is ending the job, and may kill this script before the tasks are gone.
# shellcheck disable=SC2317 # a trap calls it
on_term() {
  interrupted=1
  [[ $cause ]] && return
  cause=$(ordered_cause)
  [[ $cause ]] || cause=$(noticed_cause)
  cause=${cause:-Signalled} ended_by_slurm=1
  echo "cause=$cause" >>"$attempt/ended"
  [[ -e $attempt/enter ]] || kill -TERM -- "-$child" 2>/dev/null
  if [[ $cause == TimeLimit || $cause == Preempted ]] && may_restart "$cause"; then
    scontrol requeue "$self" 2>/dev/null
  fi
}

# The time limit is near.
# shellcheck disable=SC2317 # a trap calls it
on_warning() {
  interrupted=1 warned=1
  scancel "--signal=$checkpoint_signal" "$self"
}

# srun gets a process group of its own, because on SIGTERM it kills the tasks at once.
run_tasks() {
  set -m
  launch </dev/null &
  child=$!
  set +m
  await "$child"
}

# srun_refused PATTERN: whether srun gave up in these words, before any task began.
srun_refused() {
  [[ ! -e $attempt/coordinator && ! -e $logs/service.log && ! -e $attempt/failure ]] &&
    notices | tail -n 3 | grep -qE "$1"
}

controller_was_away() {
  [[ -z $cause ]] && srun_refused 'Unable to contact slurm controller|Socket timed out|Zero Bytes|Connection reset'
}

# A grace period before preemption signals the tasks alone, and leaves no notice.
being_preempted() {
  [[ $(squeue --noheader --Format=PreemptTime "--jobs=$self" 2>/dev/null) == *[0-9]* ]]
}

# Why the tasks ended, where no signal to this script has told.
find_cause() {
  local found
  [[ -e $attempt/stopped ]] && found=$(ordered_cause)
  [[ ${found-} ]] || found=$(noticed_cause)
  if [[ $found ]]; then
    echo "$found"
  elif [[ $warned ]]; then
    echo TimeLimit
  elif [[ -e $attempt/stopped ]] && being_preempted; then
    echo Preempted
  elif ((code == 0)); then
    echo Succeeded
  elif notices | grep -q 'Timed out waiting for job step'; then
    echo NodeFailure
  else
    echo Error
  fi
}

# The first task to fail has said so itself; srun's exit code is only the highest.
note_failure() {
  local log=$messages
  if [[ -e $attempt/failure ]]; then
    cat "$attempt/failure" >>"$attempt/ended"
    field "$attempt/failure" exitCode
    code=$value
    field "$attempt/failure" log
    [[ $value ]] && log=$logs/$value
  fi
  ((code == 0)) || keep_tail "$log"
}

cause='' code='' child='' warned='' ended_by_slurm='' ordered='' workdir_error=''
claim
if replayed; then
  cause_of "$attempt"
  if [[ $value == Cancelled || $value == Signalled ]]; then cancel_self; else requeue requeue; fi
  exit 125
fi
check_restart
if [[ -e $own/suspend ]]; then
  requeue requeuehold
  exit 125
fi

logs=$directory/logs/${SLURM_ARRAY_TASK_ID:+index-$SLURM_ARRAY_TASK_ID/}attempt-$number
log_start=$(stat -c %s "$messages" 2>/dev/null || echo 0)
expand_path "${working_dir:-.}" || workdir_error="workingDir $expanded"
case $expanded in
  .) workdir=$directory ;;
  /*) workdir=$expanded ;;
  *) workdir=$directory/$expanded ;;
esac
trap on_term TERM
[[ $checkpoint_signal ]] && trap on_warning URG
mkdir -p "$logs"
[[ $output != "$own"/* ]] || ln -f "$output" "$directory/logs/"
begin "$logs/$first_log"

if [[ $workdir_error ]]; then
  (fail "$workdir_error")
elif [[ -z $cause ]]; then
  run_tasks
  while ((code != 0)) && controller_was_away; do
    sleep 5
    run_tasks
  done
fi
code=${code:-143}
# Slurm signals the tasks and this script at about the same time, in either order.
if [[ -z $cause && (! -e $attempt/failure && $code != 0 || -e $attempt/stopped) ]]; then
  sleep 0.5
fi
trap '' TERM URG
note_failure
[[ $cause ]] || cause=$(find_cause)
if [[ $cause == Error ]] && srun_refused 'Unable to confirm allocation.*Job is pending'; then
  echo "slipway: Slurm has job $self in its queue again, and no task has begun; this attempt is withdrawn" >&2
  rm -r "$attempt"
  notify
  exit 125
fi
echo "cause=$cause" >>"$attempt/ended"

case $cause in
  Succeeded) conclude "$cause" 0 ;;
  Cancelled)
    [[ -e $own/cancel ]] && ordered=final
    record "$cause" "$code" "$ordered"
    [[ $ended_by_slurm ]] || cancel_self
    ;;
  Suspended)
    record "$cause" "$code"
    [[ $ended_by_slurm ]] || requeue requeuehold
    ;;
  Requeued | Signalled) record "$cause" "$code" ;;
  *)
    if may_restart "$cause"; then
      record "$cause" "$code"
      [[ $ended_by_slurm || -e $own/cancel ]] || requeue requeue
    else
      # Slurm has requeued the job of its own accord, and it is not to run again.
      [[ $cause == Preempted || $cause == NodeFailure ]] && trap 'cancel_self --state=PENDING' EXIT
      conclude "$cause" "$code"
    fi
    ;;
esac
exit "$(batch_code "$cause" "$code")"
