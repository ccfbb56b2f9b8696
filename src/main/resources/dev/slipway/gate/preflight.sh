# shellcheck shell=bash disable=SC2154 # expand_path sets $expanded
# Questions about a job that is not submitted, and about what the cluster offers. Nothing is left behind.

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
  printf %s "$2" | timeout -k 5 30 sbatch ${slurm_cluster:+"--clusters=$slurm_cluster"} --test-only "${@:3}" 2>&1
  echo "$?"
}

# associations FORMAT CONDITION...: the account's. sacctmgr serves all clusters, and takes no -M.
associations() (slurm_cluster='' slurm sacctmgr --noheader --parsable2 show associations "user=$(id -un)" "${@:2}" "format=$1")

# offer SINFO_FORMAT: the account's associations, if there is accounting; an empty line; and every node.
offer() {
  local nodes
  nodes=$(slurm sinfo --noheader --Node "--Format=$1" 2>&1) || refuse "$nodes"
  echo ok
  associations Account,QOS ${slurm_cluster:+"cluster=$slurm_cluster"} 2>/dev/null
  printf '\n%s\n' "$nodes"
}
