image:
  # Where you pushed the operator's image: see docs/install.md.
  repository: slipway/operator
  # Default: the chart's appVersion.
  tag: ""
  pullSecrets: []

# One replica leads; the others wait to take over.
replicas: 1

# The namespaces whose SlurmJobs are served, and whose Secrets may be read. Empty: all.
watchNamespaces: []

# Whether the chart installs and upgrades the CRDs. It never deletes them.
installCRDs: true

# The aggregated API behind `kubectl slurm logs`, `exec` and the like. Jobs run without it.
api:
  enabled: true
  # The Pod's port. A private cluster may let its API server reach only a few, such as 443 and 10250.
  port: 8443

# Puts the operator on its node's network, for an API server that cannot reach Pods.
hostNetwork: false

# Runs Kubernetes' own Jobs that have `managedBy: slipway.dev/operator`. Whoever may create a Job or a
# CronJob in a namespace then acts as its Unix account.
jobs:
  enabled: false

# Runs SlurmServices, on clusters that have allowServices. Their gateway is a Deployment of the same image.
services:
  enabled: false
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}

# Has a SlurmJob with the label kueue.x-k8s.io/queue-name wait for Kueue's admission.
kueue:
  enabled: false
  # The name under which your quotas count GPUs.
  gpuResource: nvidia.com/gpu

# A ServiceMonitor and alert rules for the Prometheus Operator, and a dashboard for Grafana's sidecar.
monitoring:
  enabled: false
  labels: {}

resources:
  requests: {cpu: 100m, memory: 512Mi}
  limits: {memory: 1Gi}

env: []
nodeSelector: {}
tolerations: []
