# shellcheck shell=bash
# The parts of the Kubernetes cluster, and the operator. With no kubelet, that is a plain process.

admin() { kubectl --kubeconfig "$SITE/kubernetes/admin.kubeconfig" --cache-dir "$SITE/kubernetes/cache/0" "$@"; }

serve_etcd() {
  as slipway ETCD_UNSUPPORTED_ARCH="$(dpkg --print-architecture)" \
    etcd --data-dir "$SITE/etcd/data" --unsafe-no-fsync --heartbeat-interval 250 --election-timeout 1250
}
serves_etcd() { listens 2379; }

# WatchList needs a newer etcd than Debian's. Left on, it refuses every watch that starts from now.
serve_apiserver() {
  local endpoints=none
  ! has_guests || endpoints=lease
  as slipway GOGC=400 kube-apiserver --etcd-servers=http://127.0.0.1:2379 --authorization-mode=RBAC \
    --advertise-address=10.77.0.1 --endpoint-reconciler-type=$endpoints --kubelet-preferred-address-types=InternalIP \
    --service-cluster-ip-range=10.78.0.0/24 \
    --tls-cert-file="$PKI/server.crt" --tls-private-key-file="$PKI/server.key" --client-ca-file="$PKI/ca.crt" \
    --service-account-issuer=https://kubernetes.default.svc --service-account-key-file="$PKI/service-accounts.key" \
    --service-account-signing-key-file="$PKI/service-accounts.key" \
    --requestheader-client-ca-file="$PKI/front-proxy-ca.crt" --requestheader-allowed-names=front-proxy-client \
    --requestheader-username-headers=X-Remote-User --requestheader-group-headers=X-Remote-Group \
    --requestheader-extra-headers-prefix=X-Remote-Extra- \
    --proxy-client-cert-file="$PKI/front-proxy.crt" --proxy-client-key-file="$PKI/front-proxy.key" \
    --audit-policy-file="$SITE/build/deploy/sandbox/kubernetes/audit-policy.yaml" --audit-log-path="$SITE/etcd/audit.log" \
    --shutdown-watch-termination-grace-period=1s --feature-gates=WatchList=false
}
serves_apiserver() { listens 6443 && admin get --raw /readyz; }

serve_controllers() {
  local controllers=garbagecollector,namespace,serviceaccount,clusterrole-aggregation,job,cronjob,ttl-after-finished
  ! has_guests || controllers+=,deployment,replicaset,endpointslice,nodelifecycle,root-ca-cert-publisher,persistentvolume-binder
  as slipway kube-controller-manager --kubeconfig="$SITE/kubernetes/admin.kubeconfig" --leader-elect=false --secure-port=0 \
    --controllers="$controllers" --root-ca-file="$PKI/ca.crt" --kube-api-qps=200 --kube-api-burst=400
}
serves_controllers() { admin get serviceaccount default && add_tenants; }

add_tenants() {
  local user
  admin apply -f "$SITE/build/deploy/sandbox/kubernetes/namespaces.yaml" || return
  for user in usera userb; do
    admin create secret generic "$user-login" --namespace slipway-system --type kubernetes.io/ssh-auth \
      --from-file ssh-privatekey="$SITE/ssh/$user" --dry-run=client -o yaml | admin apply -f - || return
  done
}

# What a platform engineer would do: the shipped manifests, then a SlurmCluster.
install_slipway() {
  admin apply --server-side --force-conflicts -f "$SITE/build/crds"
  admin apply --server-side --force-conflicts -k "$SITE/build/deploy/sandbox/kubernetes"
  connect_cluster
}

connect_cluster() {
  local known_hosts
  admin wait --for condition=Established crd --all
  known_hosts=$(jq --raw-input --slurp . /etc/ssh/ssh_known_hosts)
  admin get slurmcluster sandbox 2>/dev/null ||
    cat "$SITE/build/deploy/sandbox/kubernetes/slurmcluster.yaml" <(echo "    knownHosts: $known_hosts") | admin apply -f -
}

# write_kubeconfig NAME ACCOUNT: a part has the rights of its service account and no others.
write_kubeconfig() {
  admin config view --raw -o json |
    jq --rawfile token <(admin create token "$2" --namespace slipway-system --duration 8760h) \
      '.users[0].user = {token: ($token | rtrimstr("\n"))} | .contexts[0].context.namespace = "slipway-system"' |
    install -o slipway -m 600 /dev/stdin "$SITE/kubernetes/$1.kubeconfig"
}

# 1 for operator2 and gateway2, second replicas that `up` does not start; otherwise 0.
replica() { [[ $1 == *2 ]] && echo 1 || echo 0; }

serve_operator() {
  local options offset as_in_a_pod
  as_in_a_pod="-XX:MaxRAM=1g $(grep -v '^#' /run/checkout/src/build/operator.options | xargs)"
  offset=$(replica "$1")
  install_slipway
  write_kubeconfig operator slipway
  read -ra options <<<"${SANDBOX_OPERATOR_JAVA_OPTIONS:-$as_in_a_pod}"
  cd "$(home_of slipway)" || exit
  as slipway KUBECONFIG="$SITE/kubernetes/operator.kubeconfig" LANG=C.UTF-8 SLIPWAY_NAMESPACE=slipway-system \
    QUARKUS_HTTP_PORT=$((8080 + offset)) SLIPWAY_API_PORT=$((8443 + offset)) HOSTNAME="$1" \
    SLIPWAY_SERVICES_ENABLED="${SLIPWAY_SERVICES_ENABLED:-true}" \
    SLIPWAY_JOBS_ENABLED="${SLIPWAY_JOBS_ENABLED:-true}" SLIPWAY_INIT_DIR="${SLIPWAY_INIT_DIR:-$SITE/build/slipway-init}" \
    java "${options[@]}" -jar "$SITE/build/quarkus-app/quarkus-run.jar"
}
serves_operator() {
  curl --fail --max-time 5 "http://127.0.0.1:$((8080 + $(replica "$1")))/q/health/ready" || return
  [[ $1 != operator ]] || admin get --raw /apis/subresources.slipway.dev/v1alpha1
}

# Each has an address of its own, as a Pod would.
gateway_address() { echo "10.77.0.$((2 + $(replica "$1")))"; }

serve_gateway() {
  ip address replace "$(gateway_address "$1")/32" dev lo
  write_kubeconfig "$1" slipway-gateway
  cd "$SITE/build/quarkus-app" || exit
  as slipway KUBECONFIG="$SITE/kubernetes/$1.kubeconfig" LANG=C.UTF-8 SLIPWAY_NAMESPACE=slipway-system HOSTNAME="$1" \
    SLIPWAY_GATEWAY_ADDRESS="$(gateway_address "$1")" SLIPWAY_GATEWAY_PORT=8090 \
    java -XX:MaxRAM=1g @/run/checkout/src/build/gateway.options -cp 'app/*:lib/main/*' dev.slipway.gateway.GatewayMain
}
serves_gateway() { curl --fail --max-time 5 "http://$(gateway_address "$1"):8090/q/health"; }
