# Generated from the chart: deploy/manifests/generate services >deploy/manifests/services/gateway.yaml
---
# Source: slipway/templates/services.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: slipway-gateway
  namespace: slipway-system
  labels: {app.kubernetes.io/name: slipway-gateway}
---
# Source: slipway/templates/services.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-operator-services
  labels: {app.kubernetes.io/name: slipway}
rules:
  - {apiGroups: [slipway.dev], resources: [slurmservices], verbs: [get, list, watch]}
  - {apiGroups: [slipway.dev], resources: [slurmservices/status, slurmservices/finalizers], verbs: [update]}
  - {apiGroups: [slipway.dev], resources: [slurmjobs], verbs: [create]}
  - {apiGroups: [""], resources: [services], verbs: [get, create, update]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [get, list, create, patch, delete]}
---
# Source: slipway/templates/services.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway-operator-services
  labels: {app.kubernetes.io/name: slipway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: slipway-operator-services}
subjects:
  - {kind: ServiceAccount, name: slipway, namespace: slipway-system}
---
# Source: slipway/templates/services.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: slipway-routes
  namespace: slipway-system
  labels: {app.kubernetes.io/name: slipway}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, create, patch, delete]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [list, watch, delete]}
---
# Source: slipway/templates/services.yaml
# The gateway has no right outside this namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: slipway-gateway
  namespace: slipway-system
  labels: {app.kubernetes.io/name: slipway-gateway}
rules:
  # The logins' keys, and the routes.
  - {apiGroups: [""], resources: [secrets, configmaps], verbs: [list, watch]}
  # Its reports to the operator, and the logins that a site has refused.
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [list, watch, create, patch, delete]}
---
# Source: slipway/templates/services.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: slipway-routes
  namespace: "slipway-system"
  labels: {app.kubernetes.io/name: slipway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: slipway-routes}
subjects:
  - {kind: ServiceAccount, name: slipway, namespace: slipway-system}
---
# Source: slipway/templates/services.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: slipway-gateway
  namespace: slipway-system
  labels: {app.kubernetes.io/name: slipway-gateway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: slipway-gateway}
subjects:
  - {kind: ServiceAccount, name: slipway-gateway, namespace: slipway-system}
---
# Source: slipway/templates/services.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: slipway-gateway
  namespace: slipway-system
  labels: {app.kubernetes.io/name: slipway-gateway}
spec:
  replicas: 2
  # A new gateway gets time to reach the replicas before an old one stops.
  minReadySeconds: 10
  strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector:
    matchLabels: {app.kubernetes.io/name: slipway-gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: slipway-gateway}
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
          image: "slipway/operator:0.1.0"
          command: [java, "@gateway.options", -cp, "app/*:lib/main/*", dev.slipway.gateway.GatewayMain]
          workingDir: /opt/slipway
          env:
            # JDK 17 finds no limit under Linux 6.12 and later, and would size its heap by the node.
            - name: MEMORY_LIMIT
              valueFrom: {resourceFieldRef: {resource: limits.memory}}
            - name: JDK_JAVA_OPTIONS
              value: -XX:MaxRAM=$(MEMORY_LIMIT)
            - name: SLIPWAY_NAMESPACE
              value: "slipway-system"
            - name: SLIPWAY_GATEWAY_ADDRESS
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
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
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 512Mi}
