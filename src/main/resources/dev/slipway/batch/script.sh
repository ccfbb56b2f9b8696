# shellcheck shell=bash disable=SC2154,SC2034 # the settings and other parts share these variables
# The wrapper round a user's own batch script, which runs as if sbatch had been given it.

pass_on() {
  interrupted=1
  [[ $1 == TERM ]] && terminated=1
  [[ $child ]] && kill -s "$1" "$child" 2>/dev/null
}

run_script() {
  local -r slipway_script=$own/script slipway_setup=$setup slipway_init=$init/$architecture/bin
  trap - INT QUIT
  export_environment
  export PATH=$PATH:$slipway_init
  if [[ $slipway_setup ]]; then
    eval "$slipway_setup" || exit
  fi
  exec "$slipway_script" "$@"
}

child='' terminated=''
claim
[[ -e $own/suspend ]] && requeue requeuehold && exit 125
replayed && conclude NodeFailure ""
workdir=$PWD
begin "$output"
for signal in HUP INT QUIT ABRT USR1 USR2 ALRM TERM URG XCPU WINCH; do
  # shellcheck disable=SC2064 # each trap names its own signal
  trap "pass_on $signal" "$signal"
done
run_script "$@" <&0 &
child=$!
await "$child"

if ((code != 0)); then
  echo "node=${SLURMD_NODENAME-}" >>"$attempt/ended"
  keep_tail "$messages"
fi
# A script that requeues or cancels itself can exit before Slurm's signal arrives.
slurm_state=$(timeout 10 squeue --noheader --format=%T "--jobs=$self" 2>/dev/null)
if [[ $terminated || $slurm_state == *COMPLETING* ]]; then
  record Signalled "$code"
  exit "$code"
elif ((code == 0)); then
  conclude Succeeded 0
else
  conclude Error "$code"
fi
