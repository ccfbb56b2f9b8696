{{- define "slipway.viewer" }}
  - {apiGroups: [slipway.dev], resources: [slurmjobs, slurmservices, slurmlogins], verbs: [get, list, watch]}
  - {apiGroups: [subresources.slipway.dev], resources: [slurmjobs/log, slurmjobs/files, slurmjobs/top, slurmjobs/attempts], verbs: [get]}
{{- end }}
{{- define "slipway.user" }}
  {{- include "slipway.viewer" . }}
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
{{- end }}
# Not part of the built-in `view`, which promises to show no secret: a job's files may hold one.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-viewer
  labels: {{ include "slipway.labels" . }}
rules:
  {{- include "slipway.viewer" . }}
---
# Part of the built-in `edit` and `admin`: like a Pod, a job can read any Secret of its namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-user
  labels:
    app.kubernetes.io/name: slipway
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  {{- include "slipway.user" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-admin
  labels: {{ include "slipway.labels" . }}
rules:
  {{- include "slipway.user" . }}
  - {apiGroups: [slipway.dev], resources: [slurmclusters], verbs: [get, list, watch, create, update, patch, delete]}
