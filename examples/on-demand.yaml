# No node is held until a request comes. That request waits for the first replica.
apiVersion: slipway.dev/v1alpha1
kind: SlurmService
metadata:
  name: on-demand
spec:
  tokenSecretName: chat-token
  scaling: {minReplicas: 0, maxReplicas: 4, targetConcurrency: 8, idleSeconds: 900}
  template:
    spec:
      timeLimit: 4h
      command: [python3, -m, http.server, --bind, 127.0.0.1, $(PORT)]
