# shellcheck shell=bash disable=SC2154,SC2034,SC2317 # parts share variables; find_variables calls these
# The variables that only a running job can know. LateVariables writes find_variables, which calls
# these. They are kept as NAME=value entries, since a user's names may be the same as ours.

slipway_found=() slipway_expanded=() slipway_for_build=() dependency_directories=() start_error=''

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

from_element_folder() { slipway_found+=("SLIPWAY_SOURCE=$directory/$element"); }

from_checkout() { slipway_found+=("SLIPWAY_COMMIT=$(<"${directory%/jobs/*}/sources/${directory##*/}")"); }

# The job goes on in an earlier job's copy of its source.
from_source_link() {
  local target
  target=$(readlink "$directory/source") || { start_error="the link $directory/source is gone" && return 1; }
  slipway_found+=("SLIPWAY_SOURCE=$target") dependency_directories+=("$target")
}

# for_build NAME VALUE
for_build() { expand_for "the build's variable $1:" "$2" && slipway_for_build+=("$1=$expanded"); }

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
write_variables() { write_private "variables.$element" "${slipway_found[@]}" "${slipway_expanded[@]}"; }

# write_private NAME ENTRY...
write_private() {
  (($# > 1)) || return 0
  start_error="the job's variables cannot be written in $secrets"
  (umask 077 && mkdir -p "$secrets" && printf '%s\0' "${@:2}" >"$secrets/$1") && start_error=
}

# A script with no $working_dir stays where it was submitted.
find_workdir() {
  find_variables
  expand_for workingDir "$working_dir" || expanded=.
  case $expanded in
    '') workdir=$PWD ;;
    .) workdir=$directory ;;
    /*) workdir=$expanded ;;
    *) workdir=$directory/$expanded ;;
  esac
}

# An element's folder appears whole, and a later attempt finds it as it was left.
make_element_folder() {
  local incoming=$directory/.incoming.$element
  [[ $per_element && ! -d $directory/$element ]] || return 0
  rm -rf "$incoming" && mkdir -p "$incoming" &&
    { [[ ! -d $directory/source ]] || cp -RPT --preserve=mode,timestamps --reflink=auto "$directory/source" "$incoming"; } &&
    mv -T "$incoming" "$directory/$element" && return 0
  rm -rf "$incoming"
  start_error="the element's copy of the source cannot be made in $directory"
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
