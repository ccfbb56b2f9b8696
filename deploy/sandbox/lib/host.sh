# shellcheck shell=bash
# Where things are kept on the host, and the ways into and out of root.

CHECKOUT=${HERE%/deploy/sandbox}
# Not under HOME or the checkout: the sandbox's accounts must be able to read it.
CACHE=${SANDBOX_CACHE:-/var/cache/slipway-sandbox}
STATE=$CACHE/sites/$(cksum <<<"$CHECKOUT" | cut -d ' ' -f 1)${SANDBOX_NAME:+-$SANDBOX_NAME}
# Each download is named after what was asked for, so checkouts that differ do not disturb each other.
PACKAGES=$CACHE/packages-$(cat "$HERE/packages.txt" "$HERE/lib/install-packages" /etc/os-release | cksum | cut -d ' ' -f 1)
KUBERNETES_VERSION=1.34.3
TOOLS=$CACHE/tools-$KUBERNETES_VERSION
# shellcheck disable=SC2034 # used by the other files
CURRENT_SLURM=$CACHE/slurm-$(cksum <"$HERE/lib/install-slurm" | cut -d ' ' -f 1)
FRAMEWORK_PACKAGES=(python=3.12 pytorch-cpu jax 'jaxlib=*=cpu*' submitit lightning accelerate py-spy ray-core hydra-core pip uv conda)
FRAMEWORKS=$CACHE/python-$(cksum <<<"${FRAMEWORK_PACKAGES[*]}" | cut -d ' ' -f 1)
SERVER_PACKAGES=(python=3.12 'llama.cpp=*=cpu*' gguf openai jupyter_server ipykernel websocket-client)
SERVERS=$CACHE/servers-$(cksum <<<"${SERVER_PACKAGES[*]}" | cut -d ' ' -f 1)
SANDBOX_IMAGE=$PACKAGES/busybox
export CHECKOUT CACHE STATE PACKAGES FRAMEWORKS SERVERS TOOLS SANDBOX_IMAGE

CALLER_PATH=$PATH
PATH=$PATH:/usr/sbin:/sbin

become_root() {
  [[ $(uname -s) == Linux ]] || die "the sandbox needs Linux"
  ((EUID != 0)) || return 0
  case $1 in
    demo | test | install | up)
      say "root is needed to make namespaces, and for slurmd and sshd to run jobs as the sandbox's accounts."
      say "nothing outside $CACHE and target/ is changed."
      ;;
  esac
  command -v sudo >/dev/null || die "run this as root: sudo is not installed"
  exec sudo --preserve-env env PATH="$CALLER_PATH" HOME="$HOME" "$HERE/sandbox" "$@"
}

# A prefix that runs a command as the caller, with the sandbox's packages laid over /usr and /etc.
# shellcheck disable=SC2034 # used by the other files
WITH_TOOLS=(unshare --mount --propagation private "$HERE/lib/with-tools")

# locked FILE FUNCTION...: one at a time, among all checkouts. Daemons must close descriptor 9.
locked() {
  mkdir -p "$(dirname "$1")"
  (
    flock --nonblock 9 || { say "waiting for another sandbox command ($1)" && flock 9; }
    "${@:2}"
  ) 9>"$1"
}

# quietly LOG COMMAND...: shows that the command is alive, and its output only if it fails.
quietly() {
  local log=$1 began=$SECONDS shown=$SECONDS pid
  shift
  "$@" >"$log" 2>&1 </dev/null &
  pid=$!
  while kill -0 "$pid" 2>/dev/null; do
    sleep 0.5
    if ((SECONDS - shown >= 15)); then
      shown=$SECONDS
      say "  $((SECONDS - began)) s: $(tail -n 1 "$log" | cut -c 1-100)"
    fi
  done
  wait "$pid" || { tail -n 40 "$log" >&2 && die "that failed; all of its output is in $log"; }
}
