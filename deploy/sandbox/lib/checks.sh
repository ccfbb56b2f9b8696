# shellcheck shell=bash
# Every check and test, cheapest first.

sandbox_test() {
  local installing
  once "$PACKAGES" install_packages
  sandbox_install &
  installing=$!
  say "checking the shell"
  check_shell
  say "building, with the checks and tests that need no cluster"
  maven --no-transfer-progress -Prelease verify
  wait "$installing"
  say "running the tests that need a site; the logs of each stay in $STATE-NAME/log"
  test_on_sites
}

# Tests that stop a part of the site mostly wait, so they have a site of their own beside the others.
test_on_sites() {
  local faults failed=''
  trap end_test_sites EXIT
  mkdir -p "${STATE%/*}"
  test_on_site faults -Dgroups=disruptive &>"$STATE.faults.log" &
  faults=$!
  test_on_site shared -DexcludedGroups=disruptive,guest || failed=yes
  if [[ $SANDBOX_SLURM == current ]]; then
    say "running the tests that depend on Slurm's release, on the oldest"
    SANDBOX_SLURM=oldest test_on_site oldest -Dgroups=slurm-sensitive || failed=yes
  fi
  say "waiting for the tests that stop a part of their site"
  wait "$faults" || failed=yes
  cat "$STATE.faults.log"
  say "running the tests that need a kubelet, cgroups or NFS, in guest kernels"
  SANDBOX_KERNEL=guest test_on_site guest -Dgroups=guest || failed=yes
  [[ -z $failed ]] || die "some tests have failed"
}

end_test_sites() {
  local name
  for name in shared faults oldest guest; do SANDBOX_NAME=$name "$HERE/sandbox" down; done
}

# test_on_site NAME MAVEN_OPTION
test_on_site() {
  local -x SANDBOX_NAME=$1 SANDBOX_BUILD=no SANDBOX_SLURM=$SANDBOX_SLURM SANDBOX_KERNEL=$SANDBOX_KERNEL
  # An operator here lives too briefly to repay Java's optimizing compiler.
  local -x SANDBOX_OPERATOR_JAVA_OPTIONS="-XX:MaxRAM=1g @/run/checkout/src/build/operator.options -XX:TieredStopAtLevel=1"
  local code=0
  "$HERE/sandbox" down && "$HERE/sandbox" up &&
    maven --no-transfer-progress -Psandbox "$2" "-Dit.reports=target/failsafe-reports/$1" failsafe:integration-test failsafe:verify || code=$?
  "$HERE/sandbox" down
  return "$code"
}

# Shell is whatever is named *.sh or starts with a shell's #! line.
check_shell() (
  cd "$CHECKOUT" || exit
  mapfile -t scripts < <("${WITH_TOOLS[@]}" shfmt --find .ci/run deploy src)
  "${WITH_TOOLS[@]}" shellcheck --external-sources "${scripts[@]}"
  "${WITH_TOOLS[@]}" shfmt --indent 2 --case-indent --diff "${scripts[@]}"
)
