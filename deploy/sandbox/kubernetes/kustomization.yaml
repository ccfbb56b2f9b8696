# The shipped manifests. With no kubelet the Deployment starts no Pod, and the operator is found on loopback.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../manifests
components:
  - ../../manifests/jobs
  - ../../manifests/services
patches:
  - target: {kind: Service, name: slipway-api}
    patch: |
      - {op: replace, path: /spec, value: {type: ExternalName, externalName: localhost}}
