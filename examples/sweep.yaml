# A sweep: an element for each of the six combinations, each with a folder of its own.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: grid
spec:
  array:
    matrix:
      LR: ["0.1", "0.01"]
      SEED: ["1", "2", "3"]
  workingDir: $SCRATCH/grid/lr$LR-seed$SEED
  setup: mkdir -p "$SCRATCH/grid/lr$LR-seed$SEED"
  env: [{name: HF_HOME, value: $SCRATCH/hf, expand: true}]
  command: [sh, -c, 'echo "training with --lr=$(LR) --seed=$(SEED) in $PWD, cache $HF_HOME"']
