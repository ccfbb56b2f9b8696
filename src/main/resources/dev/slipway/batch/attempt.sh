# shellcheck shell=bash disable=SC2154,SC2034 # the settings and other parts share these variables
# What every batch script does: claim the run, and leave a record of each attempt.
# Keep to one $(...) in a command: bash 5.2 loses a trap whose signal comes between two of them.

directory=$state/jobs/$key
own=$state/records/$key
secrets=$state/secrets/$key
element=${SLURM_ARRAY_TASK_ID:-job}
number=${SLURM_RESTART_COUNT:-0}
attempt=$own/attempts/$element.$number
self=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}
output=$(readlink /proc/$$/fd/1)
messages=$(readlink /proc/$$/fd/2)
architecture=$(uname -m)

notify() { : 2>/dev/null >"$state/spool/$key"; }

# Sets $value to the last value of field $2 in the record $1.
field() {
  local line
  value=
  [[ -f $1 ]] || return 0
  while IFS= read -r line; do
    [[ $line == "$2="* ]] && value=${line#*=}
  done <"$1"
}

# Only the Slurm job that holds the start claim goes on. Any other touches nothing.
claim() {
  if ! claim_start "$own" "${self%_*}" || [[ -e $own/cancel || -s $own/verdict ]]; then
    echo "slipway: job $self runs nothing: the run in $directory is gone, over, or another job's" >&2
    exit 125
  fi
}

# If the attempt ended the run, exits as it did.
exit_if_final() {
  local cause
  field "$attempt/ended" final
  [[ $value ]] || return 0
  field "$attempt/ended" cause
  cause=$value
  field "$attempt/ended" exitCode
  exit "$(batch_code "$cause" "$value")"
}

# A controller that crashes can forget that it has started a job, and start it again with the same
# id and restart count. Succeeds if this is such a start, and the first has left the outcome open.
replayed() {
  [[ -d $attempt ]] || return 1
  echo "slipway: Slurm has started job $self again, but attempt $number has already run" >&2
  for _ in {1..20}; do
    field "$attempt/ended" time
    [[ $value ]] && break
    sleep 1
  done
  exit_if_final
}

# A controller that crashes can forget this job, and give its id to another.
id_is_ours() {
  local script
  script=$(timeout 10 squeue --noheader --format=%o "--jobs=$self" 2>/dev/null)
  [[ -z $script || $script == *"/$key/"* ]]
}

# requeue requeue|requeuehold: asks until the controller answers, and waits to be ended by it.
requeue() {
  local complaint
  until ! id_is_ours || complaint=$(scontrol "$1" "$self" 2>&1); do
    if [[ $complaint != *"Unable to contact"* && $complaint != *"timed out"* ]]; then
      echo "slipway: scontrol $1: $complaint" >&2
      return 1
    fi
    sleep 5
  done
}

# begin OUTPUT_PATH: records the start, and changes to the working directory if this node has it.
begin() {
  (umask 077 && mkdir -p "$own/attempts" && mkdir "$attempt") || exit 125
  [[ -L $own/workdir ]] || ln -sn "$workdir" "$own/workdir" 2>/dev/null
  printf '%s\n' "node=${SLURMD_NODENAME-}" "nodeList=${SLURM_JOB_NODELIST-}" "time=$(printf '%(%s)T' -1)" \
    "workdir=$workdir" "stdout=$output" "stderr=$messages" "output=$1" >"$attempt/started"
  notify
  cd "$workdir" 2>/dev/null || true
}

# Copies the last lines of log $1 into the record. Secrets are masked before the text is cut, so
# that no part of one survives the cut.
keep_tail() {
  local text secret
  [[ -f $1 ]] || return 0
  text=$(tail -c 65536 "$1" | tr -d '\0')
  if [[ -e $secrets/masks ]]; then
    while IFS= read -r -d '' secret; do text=${text//"$secret"/***}; done <"$secrets/masks"
  fi
  tail -n 20 <<<"$text" | tail -c 4096 >"$attempt/tail"
}

# record CAUSE EXIT_CODE [final]: ends the attempt's record in one write.
record() {
  local lines
  printf -v lines '%s\n' "cause=$1" "exitCode=$2" "final=${3-}" "time=$(printf '%(%s)T' -1)"
  if [[ ${3-} && $element == job && -e $secrets ]]; then
    rm -rf "$secrets"
  fi
  printf %s "$lines" >>"$attempt/ended"
  if [[ ${3-} && $element != job ]]; then
    mkdir -p "$own/results"
    [[ $1 == Succeeded || -e $own/first-failure ]] || echo "${attempt##*/}" >"$own/first-failure"
    : >"$own/results/$element.$(batch_code "$1" "$2")"
  fi
  notify
}

# Slurm's dependencies go by the batch script's exit code, so only success may be 0.
batch_code() {
  if [[ $1 == Succeeded ]]; then echo 0; else echo $((${2:-0} > 0 ? ${2:-0} : 1)); fi
}

# conclude CAUSE EXIT_CODE: ends the run. SIGKILL may be the out-of-memory killer's, and only Slurm
# knows that, so the outcome is then left open.
conclude() {
  if [[ $1 == Error && $2 == 137 && $element == job ]]; then record "$1" "$2"; else record "$1" "$2" final; fi
  exit "$(batch_code "$1" "$2")"
}

# Waits for child $1 through any number of trapped signals, and sets $code.
await() {
  while
    interrupted=
    wait "$1"
    code=$?
    [[ $interrupted ]]
  do :; done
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
  [[ -e $slipway_file ]] || return 0
  while IFS= read -r -d '' slipway_entry; do
    export "${slipway_entry?}" 2>/dev/null
  done <"$slipway_file"
}
