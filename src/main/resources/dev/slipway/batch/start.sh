# shellcheck shell=bash disable=SC2154,SC2034 # the settings and other parts share these variables
# The batch script claims the run, and becomes `slipway-init job`. That program has the script read
# again for each part that needs a shell, with the function's name in $slipway_part: see BatchParts.

directory=$state/jobs/$key
own=$state/records/$key
secrets=$state/secrets/$key
self=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}
element=${SLURM_ARRAY_TASK_ID:-job}
architecture=$(uname -m)
init_program=$init/$architecture/bin/slipway-init

say() { echo "slipway: $1" >&2; }

# Only the Slurm job that holds the start claim goes on. Any other touches nothing.
start_job() {
  if ! claim_start "$own" "${self%_*}" || [[ -e $own/cancel || -s $own/verdict ]]; then
    say "job $self runs nothing: the run in $directory is gone, over, or another job's"
    exit 125
  fi
  [[ -x $init_program && -s $init_program ]] || without_init "$@"
  find_workdir
  become "$init_program" job "$own" "$workdir" "$@"
}

# The job may have come with a variable named like one of ours, as by --export=output=FILE.
restore_environment() {
  local slipway_entry
  while IFS= read -r -d '' slipway_entry; do
    [[ $slipway_entry =~ ^([[:lower:]][[:lower:]_]*)= && -v ${BASH_REMATCH[1]} ]] && export "${slipway_entry?}"
  done </proc/$$/environ
}

become() {
  restore_environment
  exec "$@"
}
