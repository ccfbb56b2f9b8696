{{- if (.Values.services).enabled }}
{{- $gateway := "{app.kubernetes.io/name: slipway-gateway}" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-operator-services
  labels: {{ include "slipway.labels" . }}
rules:
  - {apiGroups: [slipway.dev], resources: [slurmservices], verbs: [get, list, watch]}
  - {apiGroups: [slipway.dev], resources: [slurmservices/status, slurmservices/finalizers], verbs: [update]}
  - {apiGroups: [slipway.dev], resources: [slurmjobs], verbs: [create]}
  - {apiGroups: [""], resources: [services], verbs: [get, create, update]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [get, list, create, patch, delete]}
{{- range .Values.watchNamespaces | default (list "") }}
{{- include "slipway.binding" (list $ "ClusterRole" "slipway-operator-services" .) }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: slipway-routes
  namespace: {{ .Release.Namespace }}
  labels: {{ include "slipway.labels" . }}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, create, patch, delete]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [list, watch, delete]}
{{- include "slipway.binding" (list . "Role" "slipway-routes" .Release.Namespace) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: slipway-gateway
  namespace: {{ .Release.Namespace }}
  labels: {{ $gateway }}
---
# The gateway has no right outside this namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: slipway-gateway
  namespace: {{ .Release.Namespace }}
  labels: {{ $gateway }}
rules:
  # The logins' keys, and the routes.
  - {apiGroups: [""], resources: [secrets, configmaps], verbs: [list, watch]}
  # Its reports to the operator, and the logins that a site has refused.
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [list, watch, create, patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: slipway-gateway
  namespace: {{ .Release.Namespace }}
  labels: {{ $gateway }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: slipway-gateway}
subjects:
  - {kind: ServiceAccount, name: slipway-gateway, namespace: {{ .Release.Namespace }}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: slipway-gateway
  namespace: {{ .Release.Namespace }}
  labels: {{ $gateway }}
spec:
  replicas: {{ hasKey .Values.services "replicas" | ternary .Values.services.replicas 2 }}
  # A new gateway gets time to reach the replicas before an old one stops.
  minReadySeconds: 10
  strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector:
    matchLabels: {{ $gateway }}
  template:
    metadata:
      labels: {{ $gateway }}
    spec:
      serviceAccountName: slipway-gateway
      # It ends sooner, with its last request.
      terminationGracePeriodSeconds: 600
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: gateway
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          command: [java, "@gateway.options", -cp, "app/*:lib/main/*", dev.slipway.gateway.GatewayMain]
          workingDir: /opt/slipway
          env:
            {{- include "slipway.heap" .Values.services.resources }}
            - name: SLIPWAY_NAMESPACE
              value: {{ .Release.Namespace | quote }}
            - name: SLIPWAY_GATEWAY_ADDRESS
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /q/health, port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /q/health, port: http}
            timeoutSeconds: 5
          resources:
            {{- toYaml (.Values.services.resources | default dict) | nindent 12 }}
          {{- include "slipway.podEnd" . }}
{{- end }}
