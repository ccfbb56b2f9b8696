# Generated from the chart: deploy/manifests/generate jobs >deploy/manifests/jobs/rbac.yaml
---
# Source: slipway/templates/jobs-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-operator-batch
  labels: {app.kubernetes.io/name: slipway}
rules:
  # patch is for the annotations that record the run.
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, patch]}
  # finalizers lets a SlurmJob hold up its Job's deletion in the foreground.
  - {apiGroups: [batch], resources: [jobs/status, jobs/finalizers], verbs: [update]}
  - {apiGroups: [slipway.dev], resources: [slurmjobs], verbs: [create]}
---
# Source: slipway/templates/jobs-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway-operator-batch
  labels: {app.kubernetes.io/name: slipway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: slipway-operator-batch}
subjects:
  - {kind: ServiceAccount, name: slipway, namespace: slipway-system}
