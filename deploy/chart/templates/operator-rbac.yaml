apiVersion: v1
kind: ServiceAccount
metadata:
  name: slipway
  namespace: {{ .Release.Namespace }}
  labels: {{ include "slipway.labels" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-operator-jobs
  labels: {{ include "slipway.labels" . }}
rules:
  # delete is for ttlSecondsAfterFinished.
  - {apiGroups: [slipway.dev], resources: [slurmjobs], verbs: [get, list, watch, update, patch, delete]}
  - {apiGroups: [slipway.dev], resources: [slurmjobs/status], verbs: [update]}
  # Only those that a job names: they cannot be listed.
  - {apiGroups: [""], resources: [secrets, configmaps], verbs: [get]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-operator-clusters
  labels: {{ include "slipway.labels" . }}
rules:
  - {apiGroups: [slipway.dev], resources: [slurmclusters], verbs: [get, list, watch]}
  - {apiGroups: [slipway.dev], resources: [slurmclusters/status], verbs: [update]}
  - {apiGroups: [slipway.dev], resources: [slurmlogins], verbs: [get, list, watch]}
  - {apiGroups: [slipway.dev], resources: [slurmlogins/status], verbs: [update]}
  # A SlurmCluster's are in the namespace default.
  - {apiGroups: [""], resources: [events], verbs: [create]}
  # For access entries with a namespaceSelector.
  - {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]}
  # To publish the aggregated API's certificate, or to learn that there is no such API.
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    resourceNames: [v1alpha1.subresources.slipway.dev]
    verbs: [get, update, patch]
  - {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], resourceNames: [slipway-submitter], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: slipway-operator
  namespace: {{ .Release.Namespace }}
  labels: {{ include "slipway.labels" . }}
rules:
  # The logins' keys.
  - {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create]}
  # Those that it makes for namespaces.
  - {apiGroups: [""], resources: [secrets], resourceNames: [slipway-accounts], verbs: [patch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update, patch]}
{{- include "slipway.binding" (list . "Role" "slipway-operator" .Release.Namespace) }}
{{- include "slipway.binding" (list . "ClusterRole" "slipway-operator-clusters" "") }}
{{- range .Values.watchNamespaces | default (list "") }}
{{- include "slipway.binding" (list $ "ClusterRole" "slipway-operator-jobs" .) }}
{{- end }}
