# shellcheck shell=bash disable=SC2154,SC2034 # the settings and other parts share these variables
# From the job's program to the tasks: setup, the container and srun. The program sets attempt, logs,
# attempt_nodes, step_args (srun's options for this attempt) and node_check (the init's arguments).

# fail MESSAGE [EXIT_CODE]
fail() {
  echo "slipway: $1" >&2
  printf '%s\n' "node=${SLURMD_NODENAME-}" "exitCode=${2:-125}" "message=${1//$'\n'/ }" >"$attempt/failure"
  exit "${2:-125}"
}

# Runs the site's `setup` and the job's with the job's variables, and keeps what they export for the
# init to lay over the image's. The job's variables are then taken back: they are not meant for srun.
run_setup() {
  local -A slipway_login=() slipway_before=()
  local -r slipway_exports=$secrets/setup.$element slipway_image=$image slipway_setup=$setup
  local -r slipway_site_setup=$site_setup
  local slipway_ours slipway_whose="the site's "
  slipway_ours=$(declare -p state key init init_program directory own secrets element attempt logs workdir \
    image mount_sources mount_targets mount_modes srun_args dependency_directories \
    attempt_nodes node_check architecture builds slipway_for_build | sed 's/^declare /declare -g /')
  local slipway_entry slipway_name slipway_value
  while IFS= read -r -d '' slipway_entry; do slipway_login[${slipway_entry%%=*}]=${slipway_entry#*=}; done < <(env -0)
  (umask 077 && mkdir -p "$secrets" && : >"$slipway_exports")
  # The init ignores the login's, so setup's must count even where they are the same.
  unset MASTER_ADDR MASTER_PORT OMP_NUM_THREADS
  export_environment
  PATH=${slipway_login[PATH]}
  while IFS= read -r -d '' slipway_entry; do slipway_before[${slipway_entry%%=*}]=${slipway_entry#*=}; done < <(env -0)
  trap 'slipway_value=$?; eval "$slipway_ours"; fail "${slipway_whose}setup exited with code $slipway_value" $((slipway_value ? slipway_value : 125))' EXIT
  eval "$slipway_site_setup" || exit
  slipway_whose=
  eval "$slipway_setup" || exit
  set +eu
  trap - EXIT
  while IFS= read -r -d '' slipway_entry; do
    slipway_name=${slipway_entry%%=*} slipway_value=${slipway_entry#*=}
    if [[ $slipway_name =~ ^(_|PWD|OLDPWD|SHLVL|BASH_FUNC_.*)$ ]]; then
      continue
    elif [[ ${slipway_before[$slipway_name]+set} && ${slipway_before[$slipway_name]} == "$slipway_value" ]]; then
      if [[ ${slipway_login[$slipway_name]+set} ]]; then
        export "$slipway_name=${slipway_login[$slipway_name]}" 2>/dev/null
      else
        unset "$slipway_name" 2>/dev/null
      fi
    elif [[ $slipway_image && $slipway_name == *PATH && $slipway_value == *":${slipway_before[$slipway_name]-}" ]]; then
      printf '%s^=%s\0' "$slipway_name" "${slipway_value%":${slipway_before[$slipway_name]-}"}" >>"$slipway_exports"
    else
      printf '%s\0' "$slipway_entry" >>"$slipway_exports"
    fi
  done < <(command -p env -0)
  # Setup may have used our names for variables of its own.
  eval "$slipway_ours"
}

# Adds path $1 to the container, at the same place.
share() {
  mount_sources+=("$1") mount_targets+=("$1") mount_modes+=("${2:-rw}")
}

# A path that begins with a slash is as typed.
expand_mounts() {
  local i
  for i in "${!mount_sources[@]}"; do
    [[ ${mount_sources[i]} == /* ]] && continue
    expand_for mounts: "${mount_sources[i]}" || fail "$start_error"
    [[ $expanded == /* ]] || fail "mounts: ${mount_sources[i]} expands to \"$expanded\", which is not an absolute path"
    [[ ${mount_targets[i]} == /* ]] || mount_targets[i]=$expanded
    mount_sources[i]=$expanded
  done
}

# Sets `enter` to srun's options and the words that lead into the container, if there is one, and to the init.
find_way_in() {
  local source file
  declare -gA pod_names=()
  container=() image_options=() pod_root='' scratch_count=0
  if [[ $image ]]; then
    prepare_volumes
    for source in "${mount_sources[@]}"; do
      [[ -e $source ]] || fail "the path $source, which is to be mounted, does not exist"
    done
    share "$directory"
    share "$own"
    share "$state/spool"
    share "$init" ro
    [[ -z $builds ]] || { (umask 077 && mkdir -p "$builds" "$secrets") && share "$builds"; }
    [[ -d $secrets ]] && share "$secrets" ro
    for source in "$workdir" "${dependency_directories[@]}"; do
      [[ -d $source && $source != / && " ${mount_targets[*]} " != *" $source "* ]] && share "$source"
    done
    prepare_container
    inspect_image
    forget_host_software
  fi
  [[ -z $builds ]] || find_build "${image:+$(identify_image)}" "${container[@]}" || exit 125
  enter=("${container[@]}" "$init_program" --workdir "$workdir" "${image_options[@]}")
  for file in "$secrets/env" "$secrets/variables.$element" "$secrets/setup.$element" "$secrets/built.$element"; do
    [[ -e $file ]] && enter+=(--env-file "$file")
  done
}

# srun takes --cpus-per-task over from sbatch in some releases and not in others.
start_step() { become srun --kill-on-bad-exit=1 --export=ALL ${SLURM_CPUS_PER_TASK:+"--cpus-per-task=$SLURM_CPUS_PER_TASK"} "${srun_args[@]}" "$@"; }

# run_init_container RECORD NAME: once on each node. It is called in a subshell, which has its settings.
run_init_container() {
  local enter code
  secrets+=/$1 slipway_container=.$1 builds='' slipway_expanded=()
  { find_variables && write_variables; } || fail "$start_error"
  expand_mounts
  find_way_in
  (start_step "--ntasks=${SLURM_JOB_NUM_NODES:-1}" --ntasks-per-node=1 "${enter[@]}" --launch "$own/$1.json" \
    --rendezvous none --cpus skip --gpus skip --quiet)
  code=$?
  ((code == 0)) || fail "the init container $2 exited with code $code" "$code"
}

launch() {
  local enter
  srun_args=("${step_args[@]}" "${srun_args[@]}")
  find_workdir
  make_element_folder
  cd "$workdir" 2>/dev/null || true
  warn_of_lost_setup
  [[ -z $start_error ]] || fail "$start_error"
  expand_mounts
  write_variables || fail "$start_error"
  [[ $site_setup$setup ]] && run_setup
  [[ $image || -d $workdir ]] || fail "the working directory $workdir does not exist"
  ((${#node_check[@]} == 0)) || (become "$init_program" "${node_check[@]}") || exit 125
  slipway_container='' scratch_token=${image:+$(mktemp --dry-run XXXXXXXXXXXX)}
  run_init_containers
  find_way_in
  enter+=(--report "$attempt")
  printf '%s\0' "${enter[@]}" >"$attempt/enter"
  start_step "${enter[@]}" --launch "$own/launch.json" --logs "$logs" --notify "$state/spool/$key" --unhandled "$own/unhandled"
}
