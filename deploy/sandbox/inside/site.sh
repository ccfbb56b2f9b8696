# shellcheck shell=bash
# The site's layout, as seen from inside.
# shellcheck source-path=SCRIPTDIR
. "${BASH_SOURCE[0]%/*}/common.sh"

export SITE=/run/site
export PKI=$SITE/pki

# as ACCOUNT COMMAND...: becomes the command.
as() { exec setpriv --reuid "$1" --regid "$(id -g "$1")" --init-groups env HOME="$(home_of "$1")" USER="$1" LOGNAME="$1" "${@:2}"; }

home_of() { getent passwd "$1" | cut -d : -f 6; }

new_key() { ssh-keygen -q -t "$1" -N '' -C sandbox -f "$2"; }

# Each host mounts userhpc's home for itself, and caches it for as long as an NFS client may:
# attributes for 3 s, and missing names for a minute.
mount_caching_home() {
  local options='passive\,allow_other\,default_permissions\,dir_cache=no\,attr_timeout=3\,entry_timeout=3\,negative_timeout=60'
  # A node begins with the login node's mount.
  umount --lazy /home/userhpc 2>/dev/null || true
  setsid --fork socat "EXEC:setpriv --reuid userhpc --regid userhpc --clear-groups /usr/lib/openssh/sftp-server -u 0" \
    "EXEC:sshfs -f -o $options \\:$SITE/export/userhpc /home/userhpc" </dev/null
  within 30 mountpoint /home/userhpc
}

has_guests() { [[ $(<"$SITE/kernel") == guest ]]; }

# Whether this runs among the control planes of such a site, and not in one of its guests.
is_beside_guests() { has_guests && [[ $HOSTNAME == site ]]; }

address_of() { getent hosts "$1" | cut -d ' ' -f 1; }

# in_guest NAME COMMAND...: runs it there, as root.
in_guest() {
  local terminal=-T
  [[ -t 0 && -t 1 ]] && terminal=-t
  ssh -F none -q "$terminal" -p 2200 -i "$SITE/ssh/console" -o HostKeyAlias=login -o KexAlgorithms=curve25519-sha256 \
    -o ServerAliveInterval=30 "root@$1" "exec$(printf ' %q' "${@:2}")"
}

# After a quick restart Slurm would take minutes to miss the jobs that were on a node. Registering resumes it.
announce_restart() { timeout 3 scontrol update "NodeName=$1" State=DOWN Reason=restarted || true; }

link_descriptors() {
  ln -s /proc/self/fd /dev/fd
  ln -s fd/0 /dev/stdin
  ln -s fd/1 /dev/stdout
  ln -s fd/2 /dev/stderr
}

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
