# Jupyter checks its own token, and two servers must not share one folder of notebooks.
#   kubectl create secret generic jupyter --from-literal=token="$(openssl rand -hex 16)"
#   kubectl slurm port-forward service/jupyter 8888:80
apiVersion: slipway.dev/v1alpha1
kind: SlurmService
metadata:
  name: jupyter
spec:
  public: true
  strategy: Recreate
  template:
    spec:
      timeLimit: 8h
      workingDir: "~"
      env: [{name: JUPYTER_TOKEN, valueFrom: {secretKeyRef: {name: jupyter, key: token}}}]
      command: [jupyter, server, --sock=$(SOCKET), --ServerApp.allow_remote_access=True]
