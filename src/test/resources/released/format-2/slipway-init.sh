#!/bin/bash
# Stands in for the init that format 2 was released with. Its batch scripts run `attempt EVENT
# NAME=VALUE...` and carry out the answer. These are that init's answers in UpgradeIT's scenarios,
# less the usage and the pause for a late signal. All else goes to the current init.
[[ $1 == attempt ]] || exec /opt/slipway-init/bin/slipway-init "$@"
[[ $2 == *-end ]] || exit 0

declare -A given
for word in "${@:3}"; do given[${word%%=*}]=${word#*=}; done
records=${given[attempt]%/attempts/*} name=${given[attempt]##*/} code=${given[code]}
failed="rank=0 node=${given[allocation]} log=rank-0.log"

stopped() { printf '%s\n' 'keep_tail rank-0.log' "$@"; }

if [[ -e $records/cancel ]]; then
  stopped "conclude $name 143 $failed cause=Cancelled exitCode=143" cancel 'exit 143'
elif [[ -e $records/suspend ]]; then
  stopped "record $name $failed cause=Suspended exitCode=143" hold 'exit 143'
elif ((code == 0)); then
  printf '%s\n' "conclude $name 0 cause=Succeeded exitCode=0" 'exit 0'
elif [[ ${given[restartWhen]} == Error ]] && ((given[number] < given[restartLimit])); then
  stopped "record $name $failed cause=Error exitCode=$code" requeue "exit $code"
else
  stopped "conclude $name $code $failed cause=Error exitCode=$code" "exit $code"
fi
