# shellcheck shell=bash
# Does a kubelet's part with Podman: runs the Deployment's container with its image, variables, user and account.
set -euo pipefail

pod() { kubectl get deployment slipway --namespace slipway-system -o json | jq -r ".spec.template.spec | $1"; }

account=$(mktemp -d)
chmod 755 "$account"
kubectl create token "$(pod .serviceAccountName)" --namespace slipway-system | tr -d '\n' >"$account/token"
printf slipway-system >"$account/namespace"
cp /run/site/pki/ca.crt "$account"
mapfile -t variables < <(pod '.containers[0].env[] | "--env=\(.name)=\(.value)"')

exec podman run --rm --name slipway --network=host --pull=always \
  --user="$(pod '.securityContext | "\(.runAsUser):\(.runAsGroup)"')" --cap-drop=all --security-opt=no-new-privileges \
  --read-only --read-only-tmpfs=false --tmpfs=/tmp:rw,exec,mode=1777 \
  --volume="$account:/var/run/secrets/kubernetes.io/serviceaccount:ro" \
  --env=KUBERNETES_SERVICE_HOST=127.0.0.1 --env=KUBERNETES_SERVICE_PORT=6443 "${variables[@]}" \
  "$(pod '.containers[0].image')"
