# shellcheck shell=bash
# The parts that differ under SANDBOX_KERNEL=guest, where these replace those of the same names. Each host that needs
# a kernel of its own is one User-Mode Linux process, and Slurm's and Kubernetes' control planes stay outside.

# boot_guest NAME MEMORY
boot_guest() {
  local disk=$SITE/disks/$1 address
  address=$(address_of "$1")
  [[ -e $disk ]] || { mkdir -p "${disk%/*}" && mkfs.ext4 -q -E lazy_itable_init,lazy_journal_init "$disk" 8G; }
  [[ -e /sys/class/net/$1 ]] || { ip tuntap add "$1" mode tap && ip link set "$1" master eth0 up; }
  # Each system call is a switch from a process to its kernel, which takes a third of the time on one processor.
  exec unshare --pid --fork --kill-child --mount-proc setsid tini -- taskset --cpu-list "$(nth_processor "${address##*.}")" \
    env TMPDIR=/dev/shm LD_PRELOAD="$SITE/whole-xstate.so" linux.uml quiet uml_dir=/tmp "mem=$2" "ubd0=$disk" \
    "eth0=tuntap,$1,02:00:00:00:01:$(printf %02d "${address##*.}")" con=null con0=null,fd:1 ssl=null \
    root=/dev/root rootfstype=hostfs rw "init=$SITE/inside/guest" -- "$1"
}

# Counts round and round among those that we may use.
nth_processor() { python3 -c "import os; ours = sorted(os.sched_getaffinity(0)); print(ours[$1 % len(ours)])"; }

has_booted() { (: <>"/dev/tcp/$1/2200"); }

serve_nfs() { boot_guest nfs 256M; }
serves_nfs() { has_booted nfs; }

serve_login() { boot_guest login 1G; }
serves_login() { has_booted login; }

serve_node() {
  announce_restart "$1"
  boot_guest "$1" 2G
}

serve_kubelet() {
  push_pause_image
  ip route replace 10.78.0.0/15 via "$(address_of kubelet)"
  boot_guest kubelet 4G
}
serves_kubelet() { has_booted kubelet && admin wait --for condition=Ready node/kubelet --timeout 5s; }

# BusyBox, asleep, holds a Pod's namespaces.
push_pause_image() (
  cd "$(mktemp -d)" || exit
  cp "$SITE/busybox.tar" .
  jq -n --arg layer "sha256:$(sha256sum <busybox.tar | cut -c -64)" --arg architecture "$(dpkg --print-architecture)" \
    '{os: "linux", $architecture, rootfs: {type: "layers", diff_ids: [$layer]}, config: {User: "65535", Entrypoint: ["/bin/sleep", "inf"]}}' >config.json
  echo '[{"Config": "config.json", "Layers": ["busybox.tar"]}]' >manifest.json
  tar -cf ../pause.tar -- *
  skopeo copy --quiet docker-archive:../pause.tar docker://registry:5000/pause
)

serve_dns() { exec dnsmasq --keep-in-foreground --conf-file=/dev/null --no-resolv --local=/#/ --pid-file --log-facility=-; }
serves_dns() { listens 53; }

serve_scheduler() { as slipway kube-scheduler --kubeconfig="$SITE/kubernetes/admin.kubeconfig" --leader-elect=false --secure-port=0; }
serves_scheduler() { true; }

# The steps of docs/install.md. The part itself only gathers the Pods' logs. A guest has one processor,
# and no time for Java's optimizing compiler.
serve_operator() {
  local version
  version=$(sed -n 's/^appVersion: //p' "$SITE/build/deploy/chart/Chart.yaml")
  skopeo copy --quiet "docker-archive:$SITE/build/operator-image.tar" "docker://registry:5000/slipway/operator:$version"
  admin apply -f "$SITE/build/deploy/manifests/namespace.yaml"
  "$(<"$SITE/cache")/helm/bin/helm" upgrade --install slipway "$SITE/build/deploy/chart" --namespace slipway-system --force-conflicts \
    --kubeconfig "$SITE/kubernetes/admin.kubeconfig" --reset-values --set image.repository=registry:5000/slipway/operator --set jobs.enabled=true \
    --set services.enabled=true,services.replicas=1 --set 'env[0].name=JAVA_TOOL_OPTIONS,env[0].value=-XX:TieredStopAtLevel=1'
  connect_cluster
  while sleep 1; do
    admin logs --namespace slipway-system --selector app.kubernetes.io/name=slipway --follow --tail -1 --prefix 2>/dev/null || sleep 4
  done
}
serves_operator() {
  admin rollout status deployment/slipway --namespace slipway-system --timeout 20s &&
    admin get --raw /apis/subresources.slipway.dev/v1alpha1
}

# end_pods SIGNAL
end_pods() {
  [[ $1 != KILL ]] || in_guest kubelet pkill -KILL -x java || true
  admin scale deployment --namespace slipway-system --selector app.kubernetes.io/name=slipway --replicas 0 2>/dev/null || return 0
  admin wait --for delete pod --namespace slipway-system --selector app.kubernetes.io/name=slipway --timeout 90s
} >/dev/null
