# shellcheck shell=bash
# One job from start to end, as a user would see it.

demo_kubectl() { (sandbox_run kubectl "$@"); }

# Shows a command, then runs it.
show() {
  printf '\n$ kubectl %s\n' "$*"
  demo_kubectl "$@"
}

sandbox_demo() {
  local manifest=examples/hello.yaml phase='' last='' deadline
  sandbox_up
  cd "$CHECKOUT" || exit
  demo_kubectl delete --ignore-not-found -f "$manifest" >/dev/null
  show apply -f "$manifest"
  printf '\n$ kubectl get slurmjob hello --watch\n'
  deadline=$((SECONDS + 300))
  until [[ $phase == @(Succeeded|Failed) ]] || ((SECONDS > deadline)); do
    phase=$(demo_kubectl get slurmjob hello -o 'jsonpath={.status.phase}')
    [[ $phase == "$last" ]] || demo_kubectl get slurmjob hello ${last:+--no-headers}
    last=$phase
  done
  show slurm logs hello
  [[ $phase == Succeeded ]] || die "the job is ${phase:-not seen by the operator}; see: $0 run kubectl describe slurmjob hello"
  printf '\nThe site is still up. Try "%s run kubectl get sj", and end it with "%s down".\n' "$0" "$0"
}
