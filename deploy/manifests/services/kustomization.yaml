# The chart's services.enabled, for those who install without Helm.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - gateway.yaml
patches:
  - target: {kind: Deployment, name: slipway}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: SLIPWAY_SERVICES_ENABLED, value: "true"}}
