# shellcheck shell=bash disable=SC2154 # main sets $forced
# What `doctor` asks about a login. The class SiteFindings says what the answers mean.

# finding NAME COMMAND...: prints the name, the command's exit code, and its output on one line.
finding() {
  local output
  output=$("${@:2}" 2>&1)
  echo "$1 $? ${output//$'\n'/ }"
}

takes_files() {
  local file
  file=$(mktemp "$1/doctor.XXXXXX") || return
  head -c 65536 /dev/zero >"$file" && df -h --output=avail "$1" | tail -n 1
  set -- $?
  rm -f "$file"
  return "$1"
}

# A site's own gate runs nothing that the operator has uploaded.
init_runs() {
  cd "$1" && sha256sum --check --quiet SHA256SUMS || return
  [[ $forced || ! -d $HOSTTYPE ]] || "$HOSTTYPE/bin/slipway-init" plan >/dev/null
}

init_architectures() { find "$1" -mindepth 1 -maxdepth 1 -type d -printf '%f\n'; }

node_architectures() { (slurm scontrol show nodes) | sed -n 's/^NodeName=.* Arch=\([^ ]*\).*/\1/p' | sort -u; }

controller_answers() { slurm squeue --me --noheader --states=CONFIGURING >/dev/null; }

federation() { (slurm scontrol show federation) | sed -n 's/^Federation: *//p'; }

runtime_modules() {
  local folder folders
  IFS=: read -ra folders <<<"${MODULEPATH-}"
  for folder in "${folders[@]}"; do ls "$folder"; done 2>/dev/null |
    grep -ixE 'apptainer|singularity(ce|pro|-ce)?|podman(-hpc)?|charliecloud' | sort -u
}

# examine STATE_DIR INIT_DIR
examine() {
  # shellcheck disable=SC2034 # slurm reads it
  local slurm_seconds=12
  echo ok
  [[ -z $forced ]] || finding gate sha256sum "$0"
  finding state takes_files "$1"
  finding place realpath "$1"
  finding executable test -x "$2/slipway-gate"
  finding init init_runs "$2"
  finding builds init_architectures "$2"
  finding slurm controller_answers
  finding nodes node_architectures
  finding clusters associations Cluster
  finding federation federation
  finding modules runtime_modules
}
