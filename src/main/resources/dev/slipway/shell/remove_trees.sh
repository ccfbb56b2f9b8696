# shellcheck shell=bash
# A workload, or an unpacked image, may leave directories that their owner cannot write to.
remove_trees() {
  rm -rf "$@" 2>/dev/null && return
  chmod -R u+rwX "$@" 2>/dev/null
  rm -rf "$@"
}
