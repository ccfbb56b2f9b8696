# shellcheck shell=bash
# The site's layout, as seen from inside.
# shellcheck source-path=SCRIPTDIR
. "${BASH_SOURCE[0]%/*}/common.sh"

export SITE=/run/site
export PKI=$SITE/pki

# as ACCOUNT COMMAND...: becomes the command.
as() { exec setpriv --reuid "$1" --regid "$(id -g "$1")" --init-groups env HOME="$(home_of "$1")" USER="$1" LOGNAME="$1" "${@:2}"; }

home_of() { getent passwd "$1" | cut -d : -f 6; }

listens() { (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

# What each host, login node or compute node, has to itself.
mount_host_directories() {
  local directory
  mount -t proc proc /proc
  # Detached from this namespace and not just covered: a JVM fails on cgroups that it can list and not read.
  umount --lazy /sys
  mount -t sysfs -o ro sysfs /sys
  # Empty, so the host's cgroups are out of reach. Podman's runtime only asks that something be mounted.
  mount -t tmpfs -o ro,mode=755 tmpfs /sys/fs/cgroup
  for directory in /tmp /var/tmp /dev/shm /run/user; do mount -t tmpfs -o mode=1777 tmpfs "$directory"; done
  show_checkout
}

# The checkout is at its usual path, read-only, even where the host keeps it behind a private directory.
show_checkout() {
  local path parent='' name names
  path=$(<"$SITE/checkout")
  IFS=/ read -ra names <<<"${path%/*}"
  for name in "${names[@]:1}"; do
    parent+=/$name
    [[ ! -d $parent || $(stat -c %A "$parent") == *[xt] ]] || mount -t tmpfs -o mode=755 tmpfs "$parent"
  done
  mkdir -p "$path"
  mount --bind -o ro /run/checkout "$path"
}
