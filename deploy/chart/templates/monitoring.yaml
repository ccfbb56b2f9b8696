{{- if .Values.monitoring.enabled }}
{{- $labels := merge (include "slipway.labels" . | fromYaml) .Values.monitoring.labels | toJson }}
apiVersion: v1
kind: Service
metadata:
  name: slipway-metrics
  namespace: {{ .Release.Namespace }}
  labels: {{ $labels }}
spec:
  selector: {{ include "slipway.labels" . }}
  ports:
    - {name: http, port: 8080, targetPort: http}
{{- if (.Values.services).enabled }}
---
apiVersion: v1
kind: Service
metadata:
  name: slipway-gateway-metrics
  namespace: {{ .Release.Namespace }}
  labels: {{ $labels }}
spec:
  selector: {app.kubernetes.io/name: slipway-gateway}
  ports:
    - {name: http, port: 8080, targetPort: http}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: slipway
  namespace: {{ .Release.Namespace }}
  labels: {{ $labels }}
spec:
  selector:
    matchLabels: {{ include "slipway.labels" . }}
  endpoints:
    # The label namespace is that of the jobs, and not the operator's own.
    - {port: http, path: /q/metrics, honorLabels: true}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: slipway-dashboard
  namespace: {{ .Release.Namespace }}
  labels: {{ merge (dict "grafana_dashboard" "1") ($labels | fromJson) | toJson }}
data:
  slipway.json: |
    {{- .Files.Get "dashboard.json" | nindent 4 }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: slipway
  namespace: {{ .Release.Namespace }}
  labels: {{ $labels }}
spec:
  {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
