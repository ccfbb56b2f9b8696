# 2,000 short runs, 16 at once on each of two nodes, for one wait in Slurm's queue.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: packed
spec:
  array:
    indices: 0-1999
    packing: {elementsPerNode: 16, nodes: 2, timeLimit: 30m}
  command: [echo, sample, $(SLURM_ARRAY_TASK_ID)]
