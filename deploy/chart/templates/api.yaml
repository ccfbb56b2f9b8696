{{- if .Values.api.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: slipway-api
  namespace: {{ .Release.Namespace }}
  labels: {{ include "slipway.labels" . }}
spec:
  selector: {{ include "slipway.labels" . }}
  ports:
    - {name: api, port: 8443, targetPort: api}
---
# The operator makes its own certificate, keeps it in the Secret slipway-api-tls, and fills in caBundle.
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1alpha1.subresources.slipway.dev
  labels: {{ include "slipway.labels" . }}
spec:
  group: subresources.slipway.dev
  version: v1alpha1
  groupPriorityMinimum: 100
  versionPriority: 100
  service: {namespace: {{ .Release.Namespace }}, name: slipway-api, port: 8443}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: slipway-api-certificate
  namespace: {{ .Release.Namespace }}
  labels: {{ include "slipway.labels" . }}
rules:
  - {apiGroups: [""], resources: [secrets], resourceNames: [slipway-api-tls], verbs: [update]}
{{- include "slipway.binding" (list . "Role" "slipway-api-certificate" .Release.Namespace) }}
{{- include "slipway.binding" (list . "Role" "extension-apiserver-authentication-reader" "kube-system") }}
{{- end }}
