# shellcheck shell=bash
# The site's life as the host sees it: one process, whose namespaces hold all the rest.

SITE_PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
# Nothing inside can stop the machine, or change its kernel or its clock.
POWERLESS=(setpriv --bounding-set "-sys_boot,-sys_module,-sys_rawio,-sys_time")

site_pid() { living_pid "$STATE/site.pid" || die "the sandbox is not up; start it with: $HERE/sandbox up"; }

# Sets ENTER to a prefix that runs a command on the login node, as root, with no environment. It gets a session of
# its own: a process group is not confined by a PID namespace, so a signal to the caller's would reach the host.
find_site() {
  local pid
  pid=$(site_pid)
  ENTER=(nsenter --target "$pid" --mount --pid --net --uts --ipc --cgroup setsid "${POWERLESS[@]}" env -i PATH="$SITE_PATH")
}

part() {
  local settings=()
  find_site
  mapfile -d '' settings < <(env -0 | grep -zE '^(SLIPWAY_|QUARKUS_|SANDBOX_OPERATOR_)')
  "${ENTER[@]}" "${settings[@]}" /run/site/inside/part "$@" 9>&- </dev/null
}

sandbox_up() {
  [[ $CACHE != /@(home|root|opt|run|tmp|var/tmp|var/lib|var/log|var/spool|usr|etc)/* ]] ||
    die "SANDBOX_CACHE cannot be $CACHE: the site has a directory of its own there"
  install_site
  locked "$STATE.lock" bring_up
}

bring_up() {
  build_if_stale
  if has_ended "$STATE/site.pid"; then boot; fi
  [[ $(<"$STATE/slurm") == "$SANDBOX_SLURM" && $(<"$STATE/kernel") == "$SANDBOX_KERNEL" ]] ||
    die "it is up with SANDBOX_SLURM=$(<"$STATE/slurm") SANDBOX_KERNEL=$(<"$STATE/kernel"); to change that, first run: $HERE/sandbox down"
  local hosts=(sshd node{1..4})
  [[ $SANDBOX_KERNEL == host ]] || hosts=(dns scheduler nfs login sshd node{1,2} kubelet)
  part start etcd munge mariadb registry private-registry token-registry apiserver slurmdbd slurmctld controllers "${hosts[@]}"
  if [[ -e $OPERATOR_JAR ]]; then start_operator operator; else say "there is no operator in target/, so none is started"; fi
  if [[ -e $OPERATOR_JAR && $SANDBOX_KERNEL == host ]]; then part start gateway; fi
  say "up"
}

boot() {
  local slurm_layer=$CURRENT_SLURM/layer/usr
  [[ $SANDBOX_SLURM == current ]] || slurm_layer=
  say "starting, in $STATE"
  rm -rf "$STATE"
  mkdir -p "$STATE"/{build,log,pid}
  cp -R "$HERE/inside" "$STATE/"
  cp -R "$HERE/etc" "$STATE/settings"
  [[ $SANDBOX_KERNEL == host ]] || cp -R "$HERE/etc-guest/." "$STATE/settings"
  echo "$SANDBOX_SLURM" >"$STATE/slurm"
  echo "$SANDBOX_KERNEL" >"$STATE/kernel"
  chmod -R a+rX "$STATE"
  copy_build
  setsid --fork env -i PATH="$SITE_PATH" JAVA_HOME="$(java_home)" CHECKOUT="$CHECKOUT" STATE="$STATE" \
    PACKAGES="$PACKAGES" SLURM_LAYER="$slurm_layer" TOOLS="$TOOLS" CACHE="$CACHE" FRAMEWORKS="$FRAMEWORKS" SERVERS="$SERVERS" SANDBOX_IMAGE="$SANDBOX_IMAGE" \
    unshare --mount --propagation private --pid --net --uts --ipc --cgroup --fork --kill-child \
    setsid "${POWERLESS[@]}" "$STATE/inside/boot" >"$STATE/log/boot.log" 2>&1 </dev/null 9>&-
  within 120 test -e "$STATE/booted" -o -e "$STATE/failed" || true
  [[ -e $STATE/booted ]] || { cat "$STATE/log/boot.log" >&2 && end_site && die "the site did not start"; }
}

start_operator() {
  [[ -e $OPERATOR_JAR ]] || die "there is no $OPERATOR_JAR; build it with: mvn -Dquick -DskipTests package"
  if [[ $OPERATOR_JAR -nt $STATE/build/quarkus-app/quarkus-run.jar ]]; then part stop operator operator2 gateway gateway2; fi
  part pid operator &>/dev/null || part pid operator2 &>/dev/null || copy_build
  part start "$1"
}

sandbox_down() { locked "$STATE.lock" end_site; }

# The kernel ends every process of a PID namespace with its first, and the mounts and links go with them.
end_site() {
  local pid
  if pid=$(living_pid "$STATE/site.pid"); then
    kill -KILL "$pid"
    within 60 has_ended "$STATE/site.pid" || die "process $pid does not end"
    within 5 test ! -e "/proc/$pid" || true
  fi
  [[ ! -d $STATE ]] || find "$STATE" -mindepth 1 -maxdepth 1 ! -name log -exec rm -rf {} +
}

control_part() {
  (($# == 2)) || die "$1 takes one part: operator, sshd, slurmctld, apiserver, or node1 to node4"
  find_site
  if [[ $1 == start && $2 == operator?(2) ]]; then start_operator "$2"; else part "$@"; fi
}

sandbox_logs() {
  [[ $# == 1 && -f $STATE/log/$1.log ]] || die "logs takes one part that has run; their logs are in $STATE/log"
  cat "$STATE/log/$1.log"
}

# Only the network is the site's, so the caller's files and directory stay as they are.
sandbox_run() {
  (($#)) || die "run takes a command"
  local pid
  pid=$(site_pid)
  export KUBECONFIG=$STATE/kubernetes/admin.kubeconfig KUBECACHEDIR=$STATE/kubernetes/cache/${SUDO_UID:-0}
  unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
  exec nsenter --target "$pid" --net "${WITH_TOOLS[@]}" --site "$@"
}

sandbox_login() {
  find_site
  exec "${ENTER[@]}" TERM="${TERM:-dumb}" /run/site/inside/login "$@"
}
