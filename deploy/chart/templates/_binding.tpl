{{- /* Gives the operator a role: (list ROOT ROLE-KIND ROLE NAMESPACE), in the whole cluster if NAMESPACE is empty. */}}
{{- define "slipway.binding" }}
{{- $root := index . 0 }}{{ $kind := index . 1 }}{{ $role := index . 2 }}{{ $namespace := index . 3 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if $namespace }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
metadata:
  name: slipway-{{ trimPrefix "slipway-" $role }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{ include "slipway.labels" $root }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $role }}}
subjects:
  - {kind: ServiceAccount, name: slipway, namespace: {{ $root.Release.Namespace }}}
{{- end }}
