# Three jobs that may be applied in any order. Slurm holds the dependencies, so all queue at once.
# Each writes in its own working directory, which the next one finds in a variable.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: report
spec:
  dependsOn: [{name: train, state: Finished, directoryVariable: TRAINED}]
  command: [cat, $(TRAINED)/model]
---
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: train
spec:
  dependsOn: [{name: tokenize, directoryVariable: TOKENIZED}]
  command: [sh, -c, 'echo "model of $(wc -w <"$TOKENIZED/tokens") tokens" >model']
---
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: tokenize
spec:
  workingDir: $SCRATCH
  command: [sh, -c, "sleep 5; echo to be or not to be >tokens"]
