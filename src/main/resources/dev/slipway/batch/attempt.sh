# shellcheck shell=bash disable=SC2154,SC2034 # the settings and other parts share these variables
# What every batch script does: claim the run, ask the init what to do, and wait for a child.
# The rules are in the package dev.slipway.attempt, whose Instruction lists the functions it calls.
# Keep to one $(...) in a command: bash 5.2 loses a trap whose signal comes between two of them.
# Under a trap, a bare `return` gives the status from before the trap.

directory=$state/jobs/$key
own=$state/records/$key
secrets=$state/secrets/$key
self=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}
element=${SLURM_ARRAY_TASK_ID:-job}
number=${SLURM_RESTART_COUNT:-0}
attempt=$own/attempts/$element.$number
output=$(readlink /proc/$$/fd/1)
messages=$(readlink /proc/$$/fd/2)
architecture=$(uname -m)
init_program=$init/$architecture/bin/slipway-init
child='' code='' terminated='' slipway_usage=''
attempt_nodes='' attempt_wait=0 excluded_nodes=''
export SLIPWAY_ATTEMPT=$number

say() { echo "slipway: $1" >&2; }

# Only the Slurm job that holds the start claim goes on. Any other touches nothing.
claim() {
  if ! claim_start "$own" "${self%_*}" || [[ -e $own/cancel || -s $own/verdict ]]; then
    say "job $self runs nothing: the run in $directory is gone, over, or another job's"
    exit 125
  fi
}

# Whether the records give nothing to decide on, so that most jobs start without waiting for a JVM.
nothing_on_record() { [[ $number == 0 && ! -e $attempt && ! -e $own/suspend ]]; }

# decide EVENT NAME=VALUE...: carries out the init's instructions, or else calls without_init EVENT.
# Slurm signals every process of the job. The init outlives signals that it starts out ignoring,
# and is run again if one comes sooner than that.
decide() {
  local instructions
  refresh "$own" "$own"/attempts/"$element".*
  for _ in 1 2 3; do
    [[ -x $init_program ]] || break
    if instructions=$(
      trap '' HUP INT QUIT TERM
      exec -c "$init_program" attempt "$@" "attempt=$attempt" "number=$number" "code=$code" \
        "terminated=$terminated" "gpus=${SLURM_GPUS-}" "gpusPerTask=${SLURM_GPUS_PER_TASK-}" "tasks=${SLURM_NTASKS-}" \
        "gpusOnNode=${SLURM_GPUS_ON_NODE-}" "nodes=${SLURM_JOB_NUM_NODES-}" </dev/null
    ); then
      eval "$instructions"
      return
    fi
  done
  without_init "$1"
}

# Waits for the child through any number of trapped signals, and sets $code.
await() {
  while
    interrupted=
    wait "$child" 2>/dev/null
    code=$?
    [[ $interrupted ]]
  do :; done
  child=
}

# The job may have come with a variable named like one of ours, as by --export=output=FILE.
restore_environment() {
  local slipway_entry
  while IFS= read -r -d '' slipway_entry; do
    [[ $slipway_entry =~ ^([[:lower:]][[:lower:]_]*)= && -v ${BASH_REMATCH[1]} ]] && export "${slipway_entry?}"
  done </proc/$$/environ
}

export_environment() {
  local slipway_entry slipway_file=$secrets/env
  restore_environment
  [[ -e $slipway_file ]] || slipway_file=/dev/null
  while IFS= read -r -d '' slipway_entry; do
    export "${slipway_entry?}" 2>/dev/null
  done <"$slipway_file"
  for slipway_entry in "${slipway_found[@]}" "${slipway_expanded[@]}"; do
    export "${slipway_entry?}" 2>/dev/null
  done
}
