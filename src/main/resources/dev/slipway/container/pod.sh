# shellcheck shell=bash disable=SC2154,SC2034 # the batch script shares these variables
# spec.pod. It sets $pod_root, under which a runtime may keep a container's changes, and
# $pod_names, the container's host name on each node.

# prepare_pod HOSTNAME SUBDOMAIN: comes after the job's own volumes, since the first to name a target has it.
prepare_pod() {
  local scratch hosts=$attempt/hosts$slipway_container
  mount_scratch /tmp ''
  mount_scratch /var/tmp ''
  name_scratch ''
  pod_root=$scratch
  list_addresses >"$hosts.addresses" || fail "the nodes' addresses cannot be learnt"
  {
    name_nodes "$(with_index "$1")" "$2" <"$hosts.addresses"
    # Debian's name for the node itself would be wrong on the others.
    grep -v '^127\.0\.1\.1' /etc/hosts
  } >"$hosts"
  mount_sources+=("$hosts") mount_targets+=(/etc/hosts) mount_modes+=(ro)
  image_options+=(--pod "$HOME")
}

# "RANK NODE ADDRESS" for each task.
list_addresses() {
  local lines
  # shellcheck disable=SC2016 # for the inner shell
  local ask=(sh -c 'address=$("$0" address) && echo "${SLURM_PROCID:-0} $SLURMD_NODENAME $address"' "$init_program")
  is_on_one_node || ask=(srun --overlap "${srun_args[@]}" "${ask[@]}")
  lines=$(become "${ask[@]}" </dev/null) && sort -n <<<"$lines"
}

# name_nodes HOSTNAME SUBDOMAIN: prints lines of a hosts file.
name_nodes() {
  local rank node address name domain names namespace=${key%%.*}
  while read -r rank node address; do
    # shellcheck disable=SC2016 # the text itself
    name=${1//'$(SLURM_PROCID)'/$rank} names=()
    for domain in "$2"{."$namespace"{.svc{.cluster.local,},},}; do [[ -z $2 ]] || names+=("$name.$domain" "$domain"); done
    if [[ $name && -z ${pod_names[$node]-} ]] && { [[ $2 ]] || is_on_one_node; }; then
      pod_names+=(["$node"]=${name:0:64})
      echo "$address ${names[*]:0:1} ${name:0:64} ${names[*]:1}"
    fi
    echo "$address $node"
  done
}
