# shellcheck shell=bash disable=SC2154,SC2034,SC2004 # protocol.sh shares these variables
# The gate as a key's forced command, which it takes itself to be unless the operator has started it.
#
#   slipway-gate [--deny=VERB,...] [--allow-home-uploads]

# Sets $forced, $home_uploads and $temporary; and $mode and $slurm_cluster, where log_in passes them on.
read_options() {
  local option verb key known
  forced=yes home_uploads='' temporary='' mode='' slurm_cluster=''
  for option; do
    case $option in
      --deny=*[!a-z_,]*) usage_error "$option: give verbs with commas between" ;;
      --deny=*)
        option=${option#*=}
        for verb in ${option//,/ }; do
          known=
          for key in {jobs,files,session}" / $verb"; do
            [[ ${GATE_VERBS[$key]+known} ]] && GATE_VERBS[$key]=off known=yes
          done
          [[ $known ]] || usage_error "--deny: there is no verb $verb"
        done
        ;;
      --allow-home-uploads) home_uploads=yes ;;
      --temporary) temporary=yes ;&
      --installed) forced='' home_uploads=yes ;;
      --mode=*) mode=${option#*=} ;;
      --cluster=*) slurm_cluster=${option#*=} ;;
      *) usage_error "there is no option $option" ;;
    esac
  done
}

usage_error() {
  echo "slipway-gate: $1" >&2
  exit 2
}

# Prints "VERB=KINDS;" or "VERB=off;" for each verb of the mode, so that an operator of another release
# knows what it may ask.
list_verbs() {
  local key
  for key in "${!GATE_VERBS[@]}"; do
    [[ $key != "$mode / "* ]] || printf '%s=%s;' "${key##* }" "${GATE_VERBS[$key]}"
  done
  list_revisions
}

list_revisions() {
  local verb
  for verb in "${!GATE_REVISIONS[@]}"; do printf '%s@%s;' "$verb" "${GATE_REVISIONS[$verb]}"; done
}

# runs_on_login_node REAL_PATH: whether a file there could take the gate's place, or be read by a login shell.
runs_on_login_node() {
  local home
  home=$(cd ~ && pwd -P)
  # The state directory is often a hidden folder of the home.
  [[ $1 -ef $0 || ($1 == "$home"/.* && ($jobs != "$home"/.*/jobs || $1/ != "$jobs"/*)) ]]
}
