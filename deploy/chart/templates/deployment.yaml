{{- $port := int (.Values.api.port | default 8443) }}
{{- if and .Values.hostNetwork (or (lt $port 1024) (eq $port 10250)) }}
{{- fail "with hostNetwork, api.port must be at least 1024, and not the kubelet's 10250" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: slipway
  namespace: {{ .Release.Namespace }}
  labels: {{ include "slipway.labels" . }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if .Values.hostNetwork }}
  # Two replicas cannot share a node's ports.
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  {{- end }}
  selector:
    matchLabels: {{ include "slipway.labels" . }}
  template:
    metadata:
      labels: {{ include "slipway.labels" . }}
    spec:
      serviceAccountName: slipway
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      # Long enough for an sbatch under way to be answered and recorded.
      terminationGracePeriodSeconds: 60
      # A Service named slipway-api would otherwise set SLIPWAY_API_PORT to a URL.
      enableServiceLinks: false
      securityContext:
        # As the image's user, or as any that the platform chooses.
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
        {{- if lt $port 1024 }}
        sysctls: [{name: net.ipv4.ip_unprivileged_port_start, value: "{{ $port }}"}]
        {{- end }}
      containers:
        - name: operator
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          env:
            {{- include "slipway.heap" .Values.resources }}
            - name: SLIPWAY_NAMESPACE
              value: {{ .Release.Namespace | quote }}
            - name: SLIPWAY_API_PORT
              value: "{{ $port }}"
            - name: SLIPWAY_API_ADDRESS
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            # Also with one replica, since two overlap during an upgrade.
            - name: SLIPWAY_LEADER_ELECTION
              value: "true"
            {{- with .Values.watchNamespaces }}
            - name: SLIPWAY_WATCH_NAMESPACES
              value: {{ join "," . | quote }}
            {{- end }}
            {{- if (.Values.jobs).enabled }}
            - name: SLIPWAY_JOBS_ENABLED
              value: "true"
            {{- end }}
            {{- if (.Values.services).enabled }}
            - name: SLIPWAY_SERVICES_ENABLED
              value: "true"
            {{- end }}
            {{- if (.Values.kueue).enabled }}
            - name: SLIPWAY_KUEUE_ENABLED
              value: "true"
            {{- with .Values.kueue.gpuResource }}
            - name: SLIPWAY_KUEUE_GPU_RESOURCE
              value: {{ quote . }}
            {{- end }}
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: api, containerPort: {{ $port }}}
          startupProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          {{- include "slipway.podEnd" . }}
