# Generated from the chart: deploy/manifests/generate >deploy/manifests/slipway.yaml
---
# Source: slipway/templates/operator-rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: slipway
  namespace: slipway-system
  labels: {app.kubernetes.io/name: slipway}
---
# Source: slipway/templates/operator-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-operator-jobs
  labels: {app.kubernetes.io/name: slipway}
rules:
  # delete is for ttlSecondsAfterFinished.
  - {apiGroups: [slipway.dev], resources: [slurmjobs], verbs: [get, list, watch, update, patch, delete]}
  - {apiGroups: [slipway.dev], resources: [slurmjobs/status], verbs: [update]}
  # Only those that a job names: they cannot be listed.
  - {apiGroups: [""], resources: [secrets, configmaps], verbs: [get]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
---
# Source: slipway/templates/operator-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-operator-clusters
  labels: {app.kubernetes.io/name: slipway}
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
# Source: slipway/templates/user-rbac.yaml
# Not part of the built-in `view`, which promises to show no secret: a job's files may hold one.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-viewer
  labels: {app.kubernetes.io/name: slipway}
rules:
  - {apiGroups: [slipway.dev], resources: [slurmjobs, slurmservices, slurmlogins], verbs: [get, list, watch]}
  - {apiGroups: [subresources.slipway.dev], resources: [slurmjobs/log, slurmjobs/files, slurmjobs/top, slurmjobs/attempts], verbs: [get]}
---
# Source: slipway/templates/user-rbac.yaml
# Part of the built-in `edit` and `admin`: like a Pod, a job can read any Secret of its namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-user
  labels:
    app.kubernetes.io/name: slipway
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - {apiGroups: [slipway.dev], resources: [slurmjobs, slurmservices, slurmlogins], verbs: [get, list, watch]}
  - {apiGroups: [subresources.slipway.dev], resources: [slurmjobs/log, slurmjobs/files, slurmjobs/top, slurmjobs/attempts], verbs: [get]}
  - {apiGroups: [slipway.dev], resources: [slurmjobs, slurmservices, slurmlogins], verbs: [create, update, patch, delete, deletecollection]}
  - {apiGroups: [slipway.dev], resources: [slurmservices/scale], verbs: [get, update, patch]}
  # For env and files. A job can read any of them anyway.
  - {apiGroups: [""], resources: [configmaps, secrets], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [subresources.slipway.dev], resources: [slurmjobs/login, slurmjobs/logout, slurmjobs/purge], verbs: [create]}
  # For kubectl describe.
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [get, list, watch]}
  - apiGroups: [subresources.slipway.dev]
    resources: [slurmjobs/exec, slurmjobs/portforward, slurmjobs/check]
    verbs: [create]
  - apiGroups: [subresources.slipway.dev]
    resources: [slurmjobs/signal, slurmjobs/restart, slurmjobs/cancel, slurmjobs/cancelelements]
    verbs: [create]
  - {apiGroups: [subresources.slipway.dev], resources: [slurmjobs/snapshot, slurmjobs/upload, slurmjobs/homeupload], verbs: [create]}
  - {apiGroups: [subresources.slipway.dev], resources: [slurmjobs/remove, slurmjobs/homeremove, slurmjobs/values], verbs: [create]}
  - {apiGroups: [subresources.slipway.dev], resources: [slurmjobs/home], verbs: [get]}
---
# Source: slipway/templates/user-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-admin
  labels: {app.kubernetes.io/name: slipway}
rules:
  - {apiGroups: [slipway.dev], resources: [slurmjobs, slurmservices, slurmlogins], verbs: [get, list, watch]}
  - {apiGroups: [subresources.slipway.dev], resources: [slurmjobs/log, slurmjobs/files, slurmjobs/top, slurmjobs/attempts], verbs: [get]}
  - {apiGroups: [slipway.dev], resources: [slurmjobs, slurmservices, slurmlogins], verbs: [create, update, patch, delete, deletecollection]}
  - {apiGroups: [slipway.dev], resources: [slurmservices/scale], verbs: [get, update, patch]}
  # For env and files. A job can read any of them anyway.
  - {apiGroups: [""], resources: [configmaps, secrets], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [subresources.slipway.dev], resources: [slurmjobs/login, slurmjobs/logout, slurmjobs/purge], verbs: [create]}
  # For kubectl describe.
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [get, list, watch]}
  - apiGroups: [subresources.slipway.dev]
    resources: [slurmjobs/exec, slurmjobs/portforward, slurmjobs/check]
    verbs: [create]
  - apiGroups: [subresources.slipway.dev]
    resources: [slurmjobs/signal, slurmjobs/restart, slurmjobs/cancel, slurmjobs/cancelelements]
    verbs: [create]
  - {apiGroups: [subresources.slipway.dev], resources: [slurmjobs/snapshot, slurmjobs/upload, slurmjobs/homeupload], verbs: [create]}
  - {apiGroups: [subresources.slipway.dev], resources: [slurmjobs/remove, slurmjobs/homeremove, slurmjobs/values], verbs: [create]}
  - {apiGroups: [subresources.slipway.dev], resources: [slurmjobs/home], verbs: [get]}
  - {apiGroups: [slipway.dev], resources: [slurmclusters], verbs: [get, list, watch, create, update, patch, delete]}
---
# Source: slipway/templates/operator-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway-operator-clusters
  labels: {app.kubernetes.io/name: slipway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: slipway-operator-clusters}
subjects:
  - {kind: ServiceAccount, name: slipway, namespace: slipway-system}
---
# Source: slipway/templates/operator-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway-operator-jobs
  labels: {app.kubernetes.io/name: slipway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: slipway-operator-jobs}
subjects:
  - {kind: ServiceAccount, name: slipway, namespace: slipway-system}
---
# Source: slipway/templates/api.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: slipway-api-certificate
  namespace: slipway-system
  labels: {app.kubernetes.io/name: slipway}
rules:
  - {apiGroups: [""], resources: [secrets], resourceNames: [slipway-api-tls], verbs: [update]}
---
# Source: slipway/templates/operator-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: slipway-operator
  namespace: slipway-system
  labels: {app.kubernetes.io/name: slipway}
rules:
  # The logins' keys.
  - {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create]}
  # Those that it makes for namespaces.
  - {apiGroups: [""], resources: [secrets], resourceNames: [slipway-accounts], verbs: [patch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update, patch]}
---
# Source: slipway/templates/api.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: slipway-api-certificate
  namespace: "slipway-system"
  labels: {app.kubernetes.io/name: slipway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: slipway-api-certificate}
subjects:
  - {kind: ServiceAccount, name: slipway, namespace: slipway-system}
---
# Source: slipway/templates/api.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: slipway-extension-apiserver-authentication-reader
  namespace: "kube-system"
  labels: {app.kubernetes.io/name: slipway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
subjects:
  - {kind: ServiceAccount, name: slipway, namespace: slipway-system}
---
# Source: slipway/templates/operator-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: slipway-operator
  namespace: "slipway-system"
  labels: {app.kubernetes.io/name: slipway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: slipway-operator}
subjects:
  - {kind: ServiceAccount, name: slipway, namespace: slipway-system}
---
# Source: slipway/templates/api.yaml
apiVersion: v1
kind: Service
metadata:
  name: slipway-api
  namespace: slipway-system
  labels: {app.kubernetes.io/name: slipway}
spec:
  selector: {app.kubernetes.io/name: slipway}
  ports:
    - {name: api, port: 8443, targetPort: api}
---
# Source: slipway/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: slipway
  namespace: slipway-system
  labels: {app.kubernetes.io/name: slipway}
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: slipway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: slipway}
    spec:
      serviceAccountName: slipway
      # Long enough for an sbatch under way to be answered and recorded.
      terminationGracePeriodSeconds: 60
      # A Service named slipway-api would otherwise set SLIPWAY_API_PORT to a URL.
      enableServiceLinks: false
      securityContext:
        # As the image's user, or as any that the platform chooses.
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: "slipway/operator:0.1.0"
          env:
            # JDK 17 finds no limit under Linux 6.12 and later, and would size its heap by the node.
            - name: MEMORY_LIMIT
              valueFrom: {resourceFieldRef: {resource: limits.memory}}
            - name: JDK_JAVA_OPTIONS
              value: -XX:MaxRAM=$(MEMORY_LIMIT)
            - name: SLIPWAY_NAMESPACE
              value: "slipway-system"
            - name: SLIPWAY_API_PORT
              value: "8443"
            - name: SLIPWAY_API_ADDRESS
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            # Also with one replica, since two overlap during an upgrade.
            - name: SLIPWAY_LEADER_ELECTION
              value: "true"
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
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 512Mi}
---
# Source: slipway/templates/api.yaml
# The operator makes its own certificate, keeps it in the Secret slipway-api-tls, and fills in caBundle.
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1alpha1.subresources.slipway.dev
  labels: {app.kubernetes.io/name: slipway}
spec:
  group: subresources.slipway.dev
  version: v1alpha1
  groupPriorityMinimum: 100
  versionPriority: 100
  service: {namespace: slipway-system, name: slipway-api, port: 8443}
---
# Source: slipway/templates/submitter.yaml
# Sets the annotation slipway.dev/submitter. The operator fills in caBundle.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: slipway-submitter
  labels: {app.kubernetes.io/name: slipway}
webhooks:
  - name: submitter.slipway.dev
    admissionReviewVersions: [v1]
    sideEffects: None
    # Creating a job never depends on the operator.
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: slipway-system, name: slipway-api, port: 8443, path: /submitter}
    rules:
      - {apiGroups: [slipway.dev], apiVersions: ["*"], resources: [slurmjobs, slurmservices], operations: [CREATE]}
      - {apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [CREATE]}
    matchConditions:
      - {name: ours, expression: "request.resource.group == 'slipway.dev' || object.spec.?managedBy.orValue('') == 'slipway.dev/operator'"}
      # The operator copies it from the Job or the SlurmService.
      - {name: not-the-operator, expression: "request.userInfo.username != 'system:serviceaccount:slipway-system:slipway'"}
---
# Source: slipway/templates/submitter.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: slipway-submitter
  labels: {app.kubernetes.io/name: slipway}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [slipway.dev], apiVersions: ["*"], resources: [slurmjobs, slurmservices], operations: [CREATE, UPDATE]}
      - {apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [CREATE, UPDATE]}
  matchConditions:
    - {name: annotated, expression: "object.metadata.?annotations[?'slipway.dev/submitter'].hasValue()"}
    - {name: ours, expression: "request.resource.group == 'slipway.dev' || object.spec.?managedBy.orValue('') == 'slipway.dev/operator'"}
  validations:
    - expression: >-
        oldObject == null
        ? request.userInfo.username in [string(object.metadata.annotations['slipway.dev/submitter']), 'system:serviceaccount:slipway-system:slipway']
        : oldObject.metadata.?annotations[?'slipway.dev/submitter'].orValue('') == object.metadata.annotations['slipway.dev/submitter']
      message: slipway.dev/submitter names who created the object, and can only be removed
      reason: Forbidden
---
# Source: slipway/templates/submitter.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: slipway-submitter
  labels: {app.kubernetes.io/name: slipway}
spec:
  policyName: slipway-submitter
  validationActions: [Deny]
