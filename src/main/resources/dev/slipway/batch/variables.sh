# shellcheck shell=bash disable=SC2154,SC2034,SC2317 # parts share variables; find_variables calls these
# The variables that only a running job can know. LateVariables writes find_variables, which calls
# these. They are kept as NAME=value entries, since a user's names may be the same as ours.

slipway_found=() slipway_expanded=() dependency_directories=() start_error=''

# Python holds back what it prints to a file, and loses it when it is killed.
export PYTHONUNBUFFERED=${PYTHONUNBUFFERED-1}

# from_matrix NAME STRIDE VALUE...
from_matrix() {
  local position=$((3 + element / $2 % ($# - 2)))
  slipway_found+=("$1=${!position}")
}

# from_dependency NAME JOB STATE_DIR KEY: the link is in that job's records, of format 2 or 1.
from_dependency() {
  local link target
  for link in "$3/records/$4/workdir" "$3/jobs/$4/.slipway/workdir"; do
    # Listing the directory makes an NFS client forget that the link was not there.
    [[ -L $link ]] || ls "${link%/*}" &>/dev/null
    IFS= read -r -d '' target < <(readlink --zero "$link") || continue
    slipway_found+=("$1=$target") dependency_directories+=("$target")
    return 0
  done
  start_error="$1 cannot be set: SlurmJob \"$2\" has no working directory here; it never started, or ran on another cluster"
  return 1
}

# from_expansion NAME VALUE
from_expansion() {
  expand_for "the variable $1:" "$2" && slipway_expanded+=("$1=$expanded")
}

# expand_for FIELD PATH: sets $expanded, or else $start_error unless that has an earlier one.
expand_for() {
  expand_path "$2" "${slipway_found[@]}" && return 0
  start_error=${start_error:-$1 $expanded}
  return 1
}

warn_of_lost_setup() { [[ -z $lost_setup ]] || say "warning: the job's setup does not run. $lost_setup"; }

# For the init, and for `kubectl slurm exec`. They go among the secrets, since a value may have been
# expanded from one in the login environment.
write_variables() {
  ((${#slipway_found[@]} + ${#slipway_expanded[@]})) || return 0
  start_error="the job's variables cannot be written in $secrets"
  (umask 077 && mkdir -p "$secrets" && printf '%s\0' "${slipway_found[@]}" "${slipway_expanded[@]}" >"$secrets/variables.$element") &&
    start_error=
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
