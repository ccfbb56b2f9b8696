# Three jobs that may be applied in any order. Slurm holds the dependencies, so all queue at once.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: report
spec:
  dependsOn: [{name: train, state: Finished}]
  workingDir: $SCRATCH
  command: [cat, pipeline-model]
---
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: train
spec:
  dependsOn: [{name: tokenize}]
  workingDir: $SCRATCH
  command: [sh, -c, 'echo "model of $(wc -w <pipeline-tokens) tokens" >pipeline-model']
---
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: tokenize
spec:
  workingDir: $SCRATCH
  command: [sh, -c, "sleep 5; echo to be or not to be >pipeline-tokens"]
