{{- if (.Values.jobs).enabled }}
{{- if semverCompare "<1.32.0-0" .Capabilities.KubeVersion.Version }}
{{- fail "jobs.enabled needs Kubernetes 1.32 or later: an earlier one drops managedBy, and runs the Job as Pods" }}
{{- end }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-operator-batch
  labels: {{ include "slipway.labels" . }}
rules:
  # patch is for the annotations that record the run.
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, patch]}
  # finalizers lets a SlurmJob hold up its Job's deletion in the foreground.
  - {apiGroups: [batch], resources: [jobs/status, jobs/finalizers], verbs: [update]}
  - {apiGroups: [slipway.dev], resources: [slurmjobs], verbs: [create]}
{{- range .Values.watchNamespaces | default (list "") }}
{{- include "slipway.binding" (list $ "ClusterRole" "slipway-operator-batch" .) }}
{{- end }}
{{- end }}
