# shellcheck shell=bash disable=SC2154 # expand_path sets $expanded
# Every call of Slurm that the operator makes.

# Runs squeue, sacct, scancel or scontrol without the filters and formats that a user may have set.
slurm() (
  unset "${!SQUEUE_@}" "${!SACCT_@}" "${!SCANCEL_@}" "${!SCONTROL_@}"
  SLURM_TIME_FORMAT=%s SLURM_BITSTR_LEN=0 exec timeout -k 5 60 "$@"
)

# submit STATE_DIR KEY CLAIM TIMEOUT DEPENDENCY
submit() {
  local directory=$1/jobs/$2 own=$1/records/$2 word words=() output code
  # Once sbatch is slow, the rest of the request is left for later.
  ((SECONDS < 5)) || return
  [[ -e $own/format && ! -e $own/start && ! -e $own/suspend ]] || return
  [[ -e $own/submit.$3 ]] && return
  while IFS= read -r -d '' word; do words+=("$word"); done <"$own/arguments"
  set -C
  printf 'time=%(%s)T\n' -1 2>/dev/null >"$own/submit.$3"
  code=$?
  set +C
  if ((code != 0)); then
    [[ -s $own/submit.$3 ]] && return
    rm -f "$own/submit.$3"
    say error "cannot write in $own; is the file system full?"
    return
  fi
  output=$(
    exec 2>&1 </dev/null
    enter "$directory" || exit
    unset SBATCH_WAIT SBATCH_CLUSTERS
    exec timeout -k 5 "$4" sbatch --parsable ${5:+"--dependency=$5" --kill-on-invalid-dep=yes} "${words[@]}"
  )
  code=$?
  # The exit code is last, so that a half-written answer reads as none.
  printf '%s\nexit=%s\n' "${output:0:2000}" "$code" >"$own/submit.$3.answer"
  say submitted
  if [[ -e $own/cancel && ${output##*$'\n'} =~ ^[0-9]+ ]]; then
    slurm scancel "${BASH_REMATCH[0]}" >/dev/null 2>&1
  fi
}

# Changes to where the job's owner would have typed sbatch.
enter() {
  local wanted
  cd "$1" || return
  [[ -e "$own/submit-dir" ]] || return 0
  IFS= read -r -d '' wanted <"$own/submit-dir"
  expand_path "$wanted" || { echo "workingDir $expanded" && return 1; }
  cd "$expanded" 2>/dev/null || { echo "workingDir $expanded does not exist" && return 1; }
}

# Says what a command printed or, if it failed, its complaint.
query() {
  local complaint
  printf 'rows\0'
  { complaint=$(slurm "$@" 2>&1 >&3 3>&-); } 3>&1 && printf '\0' && return
  printf '\0'
  say error "${complaint:-$1 did not answer in time}"
}

# queue FORMAT
queue() {
  printf 'time\0%(%s)T\0' -1
  query squeue --me --all --states=all --noheader "--Format=$1"
}

# accounting FORMAT DELIMITER SELECTION
accounting() {
  query sacct --allocations --noheader --parsable2 "--format=$1" "--delimiter=$2" "$3"
}

# control COMMAND...
control() { try slurm "$@"; }

# resume STATE_DIR KEY [TARGETS]. The batch script holds a job that it finds marked `suspend`, so
# that mark goes first; `resuming` stands in for it until the release is done.
resume() {
  local own=$1/records/$2
  mv -f "$own/suspend" "$own/resuming" 2>/dev/null
  [[ -z ${3-} ]] || control scontrol release "${@:3}" || return
  rm -f "$own/resuming"
}
