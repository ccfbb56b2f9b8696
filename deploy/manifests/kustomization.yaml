# The CRDs are not here, so that `kubectl delete -k` deletes no job: apply crds/ first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - slipway.yaml
# components: [jobs, services] # see docs/kubernetes-jobs.md and docs/services.md
images:
  - {name: slipway/operator, newName: slipway/operator} # newName: where you pushed it
