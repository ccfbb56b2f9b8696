# shellcheck shell=bash
# A manifest, and then a folder, from start to end, as a user would see it.

# Shows a command, then runs it.
show() {
  printf '\n$ kubectl %s\n' "$*"
  (sandbox_run kubectl "$@")
}

# Sends a folder, runs it on two nodes, and brings its results back.
demo_folder() (
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  mkdir "$folder/lab" && cp examples/lab/train.sh "$folder/lab" && cd "$folder/lab" || exit
  printf '\n$ cd examples/lab\n'
  show slurm run -N2 --fetch 'out/*.json' -- ./train.sh || die "the run did not succeed"
  printf '\n$ cat out/*.json\n'
  cat out/*.json
)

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
  demo_folder
  printf '\nThe site is still up. To end it: %s down\n' "$HERE/sandbox"
}
