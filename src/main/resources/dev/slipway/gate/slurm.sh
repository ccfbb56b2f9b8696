# shellcheck shell=bash disable=SC2154 # expand_path sets $expanded, find_records $own, and main $slurm_cluster
# Every call of Slurm that the operator makes of its own accord.

# Becomes one of Slurm's commands, without the filters and formats that a user may have set.
slurm() {
  unset "${!SQUEUE_@}" "${!SACCT_@}" "${!SCANCEL_@}" "${!SCONTROL_@}" "${!SINFO_@}"
  SLURM_TIME_FORMAT=%s SLURM_BITSTR_LEN=0 exec timeout -k 5 "${slurm_seconds:-60}" "$1" ${slurm_cluster:+"--clusters=$slurm_cluster"} "${@:2}"
}

# submit STATE_DIR KEY CLAIM TIMEOUT DEPENDENCY
submit() {
  local own
  find_records "$1" "$2"
  if [[ -e $own/format && ! -e $own/start && ! -e $own/suspend ]] && claim_submission "$own/submit.$3"; then
    call_sbatch "$@"
  fi
  look "$1" "$2"
}

claim_submission() {
  local code
  [[ -e $1 ]] && return 1
  set -C
  printf 'time=%(%s)T\n' -1 >"$1"
  code=$?
  set +C
  if ((code != 0)) && [[ ! -s $1 ]]; then
    rm -f "$1"
    say error "cannot write in $own; is the file system full?"
  fi
  return "$code"
}

call_sbatch() {
  local slipway_output slipway_words=()
  slipway_output=$(
    exec 2>&1
    [[ ! -e $own/allocation ]] || join_allocation "$1" "$2"
    [[ -f $own/arguments ]] || { echo "the record $own/arguments is damaged" && exit 1; }
    mapfile -d '' slipway_words <"$own/arguments"
    add_changed_options
    enter_submit_directory "$1/jobs/$2" || exit
    make_output_directories
    unset SBATCH_WAIT SBATCH_CLUSTERS
    exec timeout -k 5 "$4" sbatch ${slurm_cluster:+"--clusters=$slurm_cluster"} --parsable ${5:+"--dependency=$5" --kill-on-invalid-dep=yes} "${slipway_words[@]}"
  )
  # The exit code is last, so that a half-written answer reads as none.
  write_record "$own/submit.$3.answer" "${slipway_output:0:2000}"$'\n'"exit=$?"$'\n'
  say submitted
  if [[ -e $own/cancel && ! -e $own/allocation && ${slipway_output##*$'\n'} =~ ^[0-9]+ ]]; then
    (slurm scancel "${BASH_REMATCH[0]}") >/dev/null
  fi
}

# find_allocation STATE_DIR: sets $keeper to the records of the run that keeps this one's allocation.
find_allocation() {
  local content
  read_record "$own/allocation" 1024 && [[ $content =~ ^key=([a-z0-9.-]+).jobId=([0-9]+).created=([0-9]+) ]] &&
    keeper=$1/records/${BASH_REMATCH[1]}
}

# join_allocation STATE_DIR KEY: in place of sbatch, leaves a ticket for the keeper, and exits with its job's id.
join_allocation() {
  local keeper
  find_allocation "$1" || { echo "the record $own/allocation is damaged" && exit 1; }
  mkdir "$keeper/queue" 2>/dev/null
  : >"$keeper/queue/${BASH_REMATCH[3]}.$(date +%s%N).$2" && echo "${BASH_REMATCH[2]}"
  exit
}

# Changes to where the job's owner would have typed sbatch.
enter_submit_directory() {
  local content
  [[ -d $1 ]] || mkdir -m 700 "$1"
  cd "$1" || return
  read_record "$own/submit-dir" 4096 || return 0
  expand_path "$content" || { echo "workingDir $expanded" && return 1; }
  [[ ! -e $own/make-submit-dir ]] || mkdir -p -- "$expanded" || return
  cd "$expanded" 2>/dev/null || { echo "workingDir $expanded does not exist" && return 1; }
}

# One that cannot be made here may exist on the compute nodes.
make_output_directories() {
  local slipway_path
  [[ -f $own/output-dirs ]] || return 0
  while IFS= read -r -d '' slipway_path; do
    expand_path "$slipway_path" "USER=$(id -un)" && mkdir -p -- "$expanded" 2>/dev/null
  done <"$own/output-dirs"
}

# Says the time, and what a command printed or, if it failed, its complaint.
query() {
  local complaint
  printf 'time\0%(%s)T\0rows\0' -1
  { complaint=$(slurm "$@" 2>&1 >&3 3>&-); } 3>&1 && printf '\0' && return
  printf '\0'
  complaint=${complaint:-$1 did not answer in time}
  say error "${complaint:0:2000}"
}

# queue FORMAT
queue() { query squeue --me --all --states=all --noheader "--Format=$1"; }

# accounting FORMAT DELIMITER SELECTION
accounting() { query sacct --allocations --noheader --parsable2 "--format=$1" "--delimiter=$2" "$3"; }

# control STATE_DIR KEY ACTION JOB... [ACTION JOB...]
control() {
  local word action='' jobs=()
  for word in "${@:3}" end; do
    [[ $word == [0-9]* ]] && jobs+=("$word") && continue
    case $action in
      cancel) try slurm scancel "${jobs[@]}" ;;
      terminate) terminate "${jobs[@]}" ;;
      hold) try slurm scontrol uhold "${jobs[@]}" ;;
      requeue) try slurm scontrol requeuehold "${jobs[@]}" ;;
      revive) try slurm scontrol requeue "${jobs[@]}" ;;
    esac
    action=$word jobs=()
  done
  look "$1" "$2"
}

# terminate JOB... Slurm signals an element of an array that has others pending, but answers "Job can
# not be altered now", and scancel then repeats itself for a minute. So an array's steps are named.
terminate() {
  local id named=()
  while read -r id; do
    if [[ $id == *_ ]]; then
      mapfile -t -O "${#named[@]}" named < <(task_steps "${id%_}" "${id%_}")
    else
      named+=("$id")
    fi
  done < <(printf '%s\n' "${@%%\[*}" | sort -u)
  ((${#named[@]} == 0)) || try slurm scancel --signal=TERM "${named[@]}"
}

# resume STATE_DIR KEY JOB... The batch script holds a job that it finds marked `suspend`, so that
# mark goes first; `resuming` stands in for it until the release is done.
resume() {
  local own
  find_records "$1" "$2"
  mv -fT "$own/suspend" "$own/resuming" || rm -rf "$own/suspend"
  if (($# == 2)) || try slurm scontrol release "${@:3}"; then rm -rf "$own/resuming"; fi
  look "$1" "$2"
}
