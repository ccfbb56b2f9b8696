# shellcheck shell=bash
# The first line that a session prints is its verdict: "ok", or "conflict WHY".

refuse() {
  echo "conflict ${1//$'\n'/ }"
  exit 1
}

# Takes on the login environment, in which Slurm's commands are found and tasks are started.
log_in() {
  local entry term=${TERM-}
  {
    IFS= read -r -d '' _
    while IFS= read -r -d '' entry; do export "${entry?}"; done
  } 2>/dev/null < <(logged_in "printf '\0'; exec env -0")
  export TERM=${term:-dumb}
}
