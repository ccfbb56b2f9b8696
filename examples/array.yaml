# A sweep: one object, one sbatch, eight elements, three at a time.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: sweep
spec:
  array: {indices: "0-7", maxRunning: 3}
  command: [echo, "training fold $(SLURM_ARRAY_TASK_ID)"]
