apiVersion: slipway.dev/v1alpha1
kind: SlurmCluster
metadata:
  name: sandbox
spec:
  access:
    - namespaces: [default]
      user: usera
      secretName: usera-login
      volumes: [{claimName: "*", path: $SCRATCH/claims}]
    - {namespaces: [team-b], user: userb, secretName: userb-login}
    - {namespaceSelector: {matchLabels: {slipway.dev/self-service: "true"}}, selfService: true}
  allowServices: true
  limits: {pollSeconds: 2, submitsPerMinute: 6000}
  ssh:
    hosts: [login]
    # The sandbox appends knownHosts, since the host keys are new on every start.
