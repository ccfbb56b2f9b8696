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
    - {port: http, path: /q/metrics}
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
