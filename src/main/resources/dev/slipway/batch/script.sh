# shellcheck shell=bash disable=SC2154,SC2034 # the settings and other parts share these variables
# A user's own batch script runs as if sbatch had been given it.

launch() {
  local -r slipway_script=$own/script slipway_setup=$setup slipway_site_setup=$site_setup
  local -r slipway_init=${init_program%/*} slipway_proof=$attempt/script-started
  trap - INT QUIT
  warn_of_lost_setup
  local slipway_ours=''
  [[ -z $builds ]] || slipway_ours=$(declare -p directory own secrets element attempt architecture init_program)
  find_workdir
  make_element_folder
  [[ $start_error ]] || write_variables
  [[ -z $start_error ]] || { say "$start_error" && exit 125; }
  [[ -z $per_element ]] || { cd "$workdir" && export SLURM_SUBMIT_DIR=$PWD; } || exit 125
  export_environment
  export PATH=$PATH:$slipway_init
  eval "$slipway_site_setup" || exit
  eval "$slipway_setup" || exit
  [[ -z $slipway_ours ]] || build_for_script "$slipway_ours"
  [[ -x $slipway_script ]] || say "the script may not be run: the state directory's file system is mounted noexec"
  : >|"$slipway_proof" && exec "$slipway_script" "$@"
}
