# shellcheck shell=bash disable=SC2154 # the settings and attempt.sh come before this text
# What the batch script asks of slurmctld.

# Runs squeue, scancel or scontrol without the filters and formats that a profile may have set.
# It must outlive the SIGTERM that its own request brings about.
slurm() (
  trap '' TERM
  unset "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SCONTROL_@}" SLURM_CLUSTERS SLURM_TIME_FORMAT
  [[ -z $slurm_cluster ]] || export SLURM_CLUSTERS=$slurm_cluster
  exec "$@" </dev/null
)

# query_job FORMAT_OPTION: prints nothing if the controller does not answer.
query_job() { slurm timeout 10 squeue --noheader "$1" "--jobs=$self" 2>/dev/null; }

# A controller that crashes can forget this job, and give its id to another.
id_is_ours() {
  local script
  script=$(query_job --format=%o)
  [[ -z $script || $script == *"/$key/"* ]]
}

is_passing_error() {
  local phrase
  for phrase in "${passing_errors[@]}"; do
    [[ ${1,,} == *"$phrase"* ]] && return 0
  done
  return 1
}

await_controller() {
  local complaint
  until complaint=$(slurm squeue "--jobs=$self" 2>&1) || ! is_passing_error "$complaint"; do sleep 5; done
}

# control_job COMMAND...: asks until the controller answers, and fails if it refuses. The
# last word is the job's id, or else $job_word.
control_job() {
  local complaint
  until ! id_is_ours || complaint=$(slurm "$@" "${job_word:-$self}" 2>&1); do
    if ! is_passing_error "$complaint"; then
      say "$*: $complaint"
      return 1
    fi
    sleep 5
  done
}

# What follows a requeue must outlive the SIGTERM that it brings about.
requeue() {
  trap '' TERM
  control_job scontrol requeue
}

hold() { control_job scontrol requeuehold; }
cancel() { control_job scancel; }
cancel_if_pending() { control_job scancel --state=PENDING; }
