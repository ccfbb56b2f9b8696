# shellcheck shell=bash disable=SC2154 # expand_path sets $expanded
# Questions about a job that is not submitted, and about the login itself. Nothing is left behind.

change_to() {
  expand_path "$1" || refuse "workingDir $expanded"
  cd "$expanded" 2>/dev/null || refuse "workingDir $expanded does not exist"
}

# read_script WORKING_DIR PATH MOST_BYTES
read_script() {
  change_to "$1"
  expand_path "$2" || refuse "script.path $expanded"
  [[ -f $expanded && -r $expanded ]] || refuse "the script $expanded does not exist or cannot be read"
  echo ok
  head -c "$3" -- "$expanded"
}

# test_only WORKING_DIR SCRIPT OPTION...: prints sbatch's words, and then its exit code.
test_only() {
  change_to "$1"
  echo ok
  unset SBATCH_WAIT SBATCH_CLUSTERS SLURM_TIME_FORMAT
  printf %s "$2" | timeout -k 5 30 sbatch --test-only "${@:3}" 2>&1
  echo "$?"
}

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

init_runs() {
  cd "$1" && sha256sum --check --quiet SHA256SUMS || return
  [[ ! -d $HOSTTYPE ]] || "$HOSTTYPE/bin/slipway-init" plan >/dev/null
}

controller_answers() { slurm timeout 20 squeue --me --noheader --states=CONFIGURING >/dev/null; }

# examine STATE_DIR INIT_DIR
examine() {
  echo ok
  finding state takes_files "$1"
  finding init init_runs "$2"
  finding slurm controller_answers
}

# offer SINFO_FORMAT: the account's associations, if there is accounting; an empty line; and every node.
offer() {
  local nodes
  nodes=$(slurm sinfo --noheader --Node "--Format=$1" 2>&1) || refuse "$nodes"
  echo ok
  (slurm sacctmgr --noheader --parsable2 show associations "user=$(id -un)" format=Account,QOS) 2>/dev/null
  printf '\n%s\n' "$nodes"
}
