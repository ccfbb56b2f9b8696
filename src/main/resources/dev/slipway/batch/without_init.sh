# shellcheck shell=bash disable=SC2154,SC2034,SC2317 # parts share variables; traps call functions
# On a node that has no init, a script with no `restart` or `build` still runs, and any other job says why it
# cannot. ScriptWithoutInitIT checks that the records are those that the init would have left.

without_init() {
  local name=$element.${SLURM_RESTART_COUNT:-0} code=125 cause=Error why='' final=final ended log output
  ended=$(grep -ls '^final=.' "$own/attempts/$element".*/ended) && { grep -qx cause=Succeeded "$ended" && exit || exit 1; }
  attempt=$own/attempts/$name log=$(readlink /proc/$$/fd/2) output=$(readlink /proc/$$/fd/1)
  mkdir -p "$own/attempts" && mkdir "$attempt" && printf %4000s '' >"$attempt/ended" || exit 125
  ln -sn "$PWD" "$own/workdir" 2>/dev/null
  printf '%s\n' "node=${SLURMD_NODENAME-}" "nodeList=${SLURM_JOB_NODELIST-}" "time=$(date +%s)" "workdir=$PWD" \
    "stdout=$output" "stderr=$log" "output=$output" ${per_element:+perElement=1} >"$attempt/started"
  : >"$state/spool/$key"
  if [[ $needs_init ]]; then explain_absence; else attend_script "$@"; fi
  [[ $cause != @(Signalled|Preempted) && $cause.$code.$element != Error.137.job ]] || final=
  [[ -z $final ]] || ln "$attempt/ended" "$attempt/concluded" 2>/dev/null || [[ ! -e $attempt/concluded ]] || exit 125
  [[ $cause == @(Succeeded|Signalled) ]] || { mkdir -p "$own/causes" && : >"$own/causes/$name.$cause"; }
  ((code == 0)) || [[ ! -f $log || -e $secrets/masks ]] || tail -n 20 "$log" | tail -c 4096 >"$attempt/tail"
  ((code == 0)) || ended=node=${SLURMD_NODENAME-}
  printf '%s\n' ${ended:+"$ended"} ${why:+"message=$why"} "cause=$cause" "exitCode=$code" ${final:+final=final} \
    "time=$(date +%s)" 1<>"$attempt/ended"
  [[ $cause == @(Succeeded|Signalled) ]] || ((code)) || code=1
  if [[ $element == job ]]; then
    [[ -z $final ]] || rm -rf "$secrets"
  elif [[ $final ]]; then
    ((code == 0)) || (set -C && echo "$name" >"$own/first-failure") 2>/dev/null
    mkdir -p "$own/results" && : >"$own/results/$element.$code"
  fi
  : >"$state/spool/$key"
  exit "$code"
}

explain_absence() {
  why="there is no slipway-init for this node's architecture, $architecture, in $init"
  [[ -f $init_program ]] && why="$init_program may not be run: the state directory's file system is mounted noexec"
  [[ -x $init_program ]] && why="$init_program does not run on this node; the job's log may say why"
  say "$why"
}

pass_on() {
  interrupted=1 signals+=$1
  [[ $1 == URG && $checkpoint_signal ]] || {
    kill -s "$1" "$child" 2>/dev/null
    return 0
  }
  squeue --noheader --steps "--jobs=$self" --format=%i | grep '\.[0-9]' | xargs -r scancel "--signal=$checkpoint_signal"
}

# Only Slurm's word that the job runs on undisturbed, or is unknown to it, makes the script's end final.
attend_script() {
  local signal signals='' child interrupted=1
  export SLIPWAY_ATTEMPT=${attempt##*.} SLIPWAY_DONE=$attempt/done
  # shellcheck disable=SC2064 # each trap names its own signal
  for signal in HUP INT QUIT ABRT USR1 USR2 ALRM TERM URG XCPU WINCH; do trap "pass_on $signal" "$signal"; done
  launch "$@" <&0 &
  child=$!
  while [[ $interrupted ]]; do
    interrupted='' && wait "$child" 2>/dev/null
    code=$?
  done
  [[ -e $attempt/script-started ]] || ((code)) || code=125 why="the workload never started"
  case $signals:$(timeout 10 squeue --noheader "--jobs=$self" --Format=State,PreemptTime 2>&1) in
    *TERM*:*) cause=Signalled ;;
    *:RUNNING*[0-9]*) cause=Preempted ;;
    *:RUNNING* | *'Invalid job id'*) ((code)) || cause=Succeeded ;;
    *) cause=Signalled ;;
  esac
  [[ $cause == Succeeded && $checkpoint_signal && $signals == *URG* && ! -e $SLIPWAY_DONE ]] && cause=TimeLimit
}
