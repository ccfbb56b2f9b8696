# Variables and files from a Secret and a ConfigMap, and a `setup` for modules or conda.
apiVersion: v1
kind: Secret
metadata:
  name: tracker
stringData:
  token: not-a-real-token
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: experiment
data:
  train.toml: |
    rate = 0.01
---
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: with-inputs
spec:
  env:
    - {name: EPOCHS, value: "3"}
    - name: TRACKER_TOKEN
      valueFrom: {secretKeyRef: {name: tracker, key: token}}
  files: [{configMap: experiment, path: conf}]
  setup: export DATA=$SCRATCH/data
  command:
    - sh
    - -c
    - echo "$EPOCHS epochs on $DATA, a token of ${#TRACKER_TOKEN} characters, $(cat "$SLIPWAY_FILES/conf/train.toml")"
