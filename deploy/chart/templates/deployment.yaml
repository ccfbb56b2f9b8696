apiVersion: apps/v1
kind: Deployment
metadata:
  name: slipway
  namespace: {{ .Release.Namespace }}
  labels: {{ include "slipway.labels" . }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{ include "slipway.labels" . }}
  template:
    metadata:
      labels: {{ include "slipway.labels" . }}
    spec:
      serviceAccountName: slipway
      # Long enough for an sbatch under way to be answered and recorded.
      terminationGracePeriodSeconds: 60
      # A Service named slipway-api would otherwise set SLIPWAY_API_PORT to a URL.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          env:
            - name: SLIPWAY_NAMESPACE
              value: {{ .Release.Namespace | quote }}
            # Also with one replica, since two overlap during an upgrade.
            - name: SLIPWAY_LEADER_ELECTION
              value: "true"
            {{- with .Values.watchNamespaces }}
            - name: SLIPWAY_WATCH_NAMESPACES
              value: {{ join "," . | quote }}
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: api, containerPort: 8443}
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
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 512Mi}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{ toJson . }}
      {{- end }}
