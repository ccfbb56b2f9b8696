# shellcheck shell=bash
# Every check and test, cheapest first.

sandbox_test() {
  sandbox_install
  say "checking the shell"
  check_shell
  say "building, with the checks and tests that need no cluster"
  maven --no-transfer-progress verify
  sandbox_down
  trap sandbox_down EXIT
  SANDBOX_BUILD=no sandbox_up
  say "running the tests that need the site; its logs stay in $STATE/log"
  maven --no-transfer-progress -Psandbox failsafe:integration-test failsafe:verify
  [[ $SANDBOX_SLURM == current ]] || return 0
  sandbox_down
  mkdir -p "$STATE.current-log" && cp "$STATE"/log/* "$STATE.current-log"
  SANDBOX_BUILD=no SANDBOX_SLURM=oldest sandbox_up
  say "running the tests that depend on Slurm's release, on the oldest; the earlier logs are now in $STATE.current-log"
  maven --no-transfer-progress -Psandbox -Dgroups=slurm-sensitive failsafe:integration-test failsafe:verify
}

# Shell is whatever is named *.sh or starts with a shell's #! line.
check_shell() (
  cd "$CHECKOUT" || exit
  mapfile -t scripts < <("${WITH_TOOLS[@]}" shfmt --find .ci/run deploy src)
  "${WITH_TOOLS[@]}" shellcheck --external-sources "${scripts[@]}"
  "${WITH_TOOLS[@]}" shfmt --indent 2 --case-indent --diff "${scripts[@]}"
)
