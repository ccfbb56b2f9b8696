# shellcheck shell=bash disable=SC2154 # the settings and attempt.sh come before this text
# The restart policy. It lives in the job, so that it works while Kubernetes is down.

# Sets $value to why attempt $1 ended. One that left no record lost its node.
cause_of() {
  field "$1/ended" cause
  value=${value:-NodeFailure}
}

counted() { [[ $1 == TimeLimit || $1 == Preempted || $1 == NodeFailure || $1 == Error ]]; }

# may_restart CAUSE, where the attempt that ended of it is already on record.
may_restart() {
  local earlier used=0
  counted "$1" || return 0
  [[ " $restart_when " == *" $1 "* ]] || return 1
  for earlier in "$own/attempts/$element".*; do
    cause_of "$earlier"
    counted "$value" && used=$((used + 1))
  done
  ((used <= restart_limit))
}

# Slurm requeues for causes of its own, so each attempt first checks that it is wanted.
check_restart() {
  local last=$((number - 1)) cause
  while ((last >= 0)) && [[ ! -d $own/attempts/$element.$last ]]; do last=$((last - 1)); done
  ((last < 0)) && return
  local attempt=$own/attempts/$element.$last
  exit_if_final
  cause_of "$attempt"
  cause=$value
  if ! may_restart "$cause"; then
    field "$attempt/ended" exitCode
    conclude "$cause" "$value"
  fi
}

cancel_self() { ! id_is_ours || scancel "$@" "$self"; }

# What Slurm has written to this job's log since the attempt began.
notices() { tail -c "+$((log_start + 1))" "$messages" 2>/dev/null; }

# Time limit, preemption, requeue and scancel are all SIGTERM, but Slurm says which in the log.
noticed_cause() {
  case $(notices) in
    *"DUE TO TIME LIMIT"*) echo TimeLimit ;;
    *"DUE TO PREEMPTION"*) echo Preempted ;;
    *"DUE TO NODE FAILURE"* | *"Node failure on"*) echo NodeFailure ;;
    *"DUE TO JOB REQUEUE"*) echo Requeued ;;
    *"*** JOB "*" CANCELLED AT "*) echo Cancelled ;;
  esac
}
