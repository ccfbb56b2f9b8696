# shellcheck shell=bash disable=SC2154,SC2034 # the settings and other parts share these variables
# spec.build. The init finds or makes it, and leaves its variables in $secrets/built.$element.

builds=$state/builds/${key%%.*}

# find_build IMAGE [WORD...]: the words lead from srun into the container.
find_build() {
  write_private "build-variables.$element" "${slipway_for_build[@]}" || { say "$start_error" && return 1; }
  (become "$init_program" job-build "$own" "${attempt##*.}" "$directory/source" "$architecture $1" "${@:2}" "$init_program")
}

# What the image is now, whatever it is called.
identify_image() {
  if [[ $image == /* ]]; then stat -Lc "%n %s %Y" "$image"; else readlink "$own/image-digest" || echo "$image"; fi
}

# A script's shell has the job's variables. Those that `setup` has not changed give way to the login's.
forget_job_variables() {
  local slipway_entry slipway_name
  while IFS= read -r -d '' slipway_entry; do
    slipway_name=${slipway_entry%%=*}
    [[ $slipway_name == +([A-Za-z0-9_]) && ${!slipway_name-} == "${slipway_entry#*=}" ]] && unset "$slipway_name"
  done < <(cat "$secrets"/{env,variables."$element"} 2>/dev/null)
  while IFS= read -r -d '' slipway_entry; do
    [[ -v ${slipway_entry%%=*} ]] || export "${slipway_entry?}"
  done </proc/$$/environ 2>/dev/null
}

# build_for_script SETTINGS: they are ours as they were before `setup`.
build_for_script() {
  local slipway_entry
  slipway_entry=$(set +eu && eval "$1" && forget_job_variables && find_build '' >&2 && head -zn 1 "$secrets/built.$element" | tr -d '\0') || exit 125
  export "${slipway_entry?}" && export PATH=$SLIPWAY_BUILD/bin:$PATH
}
