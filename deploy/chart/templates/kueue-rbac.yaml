{{- if (.Values.kueue).enabled }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-operator-workloads
  labels: {{ include "slipway.labels" . }}
rules:
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [get, list, watch, create, delete]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads/status], verbs: [update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-operator-priorities
  labels: {{ include "slipway.labels" . }}
rules:
  - {apiGroups: [kueue.x-k8s.io], resources: [workloadpriorityclasses], verbs: [get]}
{{- include "slipway.binding" (list . "ClusterRole" "slipway-operator-priorities" "") }}
{{- range .Values.watchNamespaces | default (list "") }}
{{- include "slipway.binding" (list $ "ClusterRole" "slipway-operator-workloads" .) }}
{{- end }}
{{- end }}
