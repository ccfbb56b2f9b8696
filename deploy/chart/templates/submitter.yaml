{{- $operator := printf "system:serviceaccount:%s:slipway" .Release.Namespace }}
{{- $ours := "request.resource.group == 'slipway.dev' || object.spec.?managedBy.orValue('') == 'slipway.dev/operator'" }}
{{- if .Values.api.enabled }}
# Sets the annotation slipway.dev/submitter. The operator fills in caBundle.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: slipway-submitter
  labels: {{ include "slipway.labels" . }}
webhooks:
  - name: submitter.slipway.dev
    admissionReviewVersions: [v1]
    sideEffects: None
    # Creating a job never depends on the operator.
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: {{ .Release.Namespace }}, name: slipway-api, port: 8443, path: /submitter}
    rules:
      - {apiGroups: [slipway.dev], apiVersions: ["*"], resources: [slurmjobs, slurmservices], operations: [CREATE]}
      - {apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [CREATE]}
    matchConditions:
      - {name: ours, expression: {{ quote $ours }}}
      # The operator copies it from the Job or the SlurmService.
      - {name: not-the-operator, expression: "request.userInfo.username != '{{ $operator }}'"}
---
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: slipway-submitter
  labels: {{ include "slipway.labels" . }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [slipway.dev], apiVersions: ["*"], resources: [slurmjobs, slurmservices], operations: [CREATE, UPDATE]}
      - {apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [CREATE, UPDATE]}
  matchConditions:
    - {name: annotated, expression: "object.metadata.?annotations[?'slipway.dev/submitter'].hasValue()"}
    - {name: ours, expression: {{ quote $ours }}}
  validations:
    - expression: >-
        oldObject == null
        ? request.userInfo.username in [string(object.metadata.annotations['slipway.dev/submitter']), '{{ $operator }}']
        : oldObject.metadata.?annotations[?'slipway.dev/submitter'].orValue('') == object.metadata.annotations['slipway.dev/submitter']
      message: slipway.dev/submitter names who created the object, and can only be removed
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: slipway-submitter
  labels: {{ include "slipway.labels" . }}
spec:
  policyName: slipway-submitter
  validationActions: [Deny]
