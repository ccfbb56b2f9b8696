# shellcheck shell=bash disable=SC2154,SC2034,SC2317 # parts share variables; traps and the init call functions
# The wrapper round a user's own batch script, which runs as if sbatch had been given it.

pass_on() {
  interrupted=1
  [[ $1 == TERM ]] && terminated=1
  [[ $child ]] && kill -s "$1" "$child" 2>/dev/null
}

run_script() {
  local -r slipway_script=$own/script slipway_setup=$setup slipway_site_setup=$site_setup
  local -r slipway_init=${init_program%/*}
  trap - INT QUIT
  warn_of_lost_setup
  { find_variables && write_variables; } || { say "$start_error" && exit 125; }
  export_environment
  export PATH=$PATH:$slipway_init
  eval "$slipway_site_setup" || exit
  eval "$slipway_setup" || exit
  [[ -x $slipway_script ]] || say "the script may not be run: the state directory's file system is mounted noexec"
  exec "$slipway_script" "$@"
}

try_hold() {
  hold && exit 125
  decide script-start holdRefused=1
}

# A script needs no init, so it runs on a node of any architecture. ScriptWithoutInitIT checks that
# these few answers are the init's own.
without_init() {
  local name=${attempt##*/} node=node=${SLURMD_NODENAME-}
  if [[ $1 == script-start ]]; then
    [[ -e $own/suspend ]] && hold && exit 125
    return
  fi
  if ((code == 0)); then node=; else keep_tail; fi
  case $terminated$slurm_state:$element:$code in
    1* | *COMPLETING*) record "$name" ${node:+"$node"} cause=Signalled "exitCode=$code" ;;
    *:0) conclude "$name" 0 cause=Succeeded exitCode=0 ;;
    *:job:137) record "$name" "$node" cause=Error "exitCode=$code" ;;
    *) conclude "$name" "$code" "$node" cause=Error "exitCode=$code" ;;
  esac
  exit "$code"
}

claim
nothing_on_record || decide script-start
workdir=$PWD
begin "$output" || [[ -d $attempt ]] || exit 125
for signal in HUP INT QUIT ABRT USR1 USR2 ALRM TERM URG XCPU WINCH; do
  # shellcheck disable=SC2064 # each trap names its own signal
  trap "pass_on $signal" "$signal"
done
run_script "$@" <&0 &
child=$!
await
# Slurm cannot open the output of a later attempt or element in a directory that has been removed.
[[ -d $directory || ! -d $own ]] || mkdir -p "$directory"
# Fields 16 and 17 are the CPU time of the children that have ended, in hundredths of a second.
read -r process_stat </proc/$$/stat
read -ra process_fields <<<"${process_stat##*) }"
cpu_millis=$((counts_cpu * (10 * (process_fields[13] + process_fields[14]) + 1)))
slurm_state=$(query_job --format=%T)
decide script-end "slurmState=$slurm_state" "node=${SLURMD_NODENAME-}" "scriptCpuMillis=$cpu_millis"
