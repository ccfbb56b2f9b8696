# shellcheck shell=bash
# One job from start to end, as a user would see it.

# Shows a command, then runs it.
show() {
  printf '\n$ kubectl %s\n' "$*"
  (sandbox_run kubectl "$@")
}

sandbox_demo() {
  local manifest=examples/hello.yaml outcome=0
  sandbox_up
  cd "$CHECKOUT" || exit
  (sandbox_run kubectl delete --ignore-not-found -f "$manifest") >/dev/null
  show apply -f "$manifest"
  show slurm wait hello --timeout 5m || outcome=$?
  show get slurmjobs
  show slurm logs hello
  ((outcome == 0)) || die "the job did not succeed; see: $HERE/sandbox run kubectl describe slurmjob hello"
  printf '\nThe site is still up. To end it: %s down\n' "$HERE/sandbox"
}
