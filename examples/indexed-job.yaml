# Twenty shards, four at a time, as one Slurm array. Shard 13 fails twice; the others run on, and the Job then fails.
apiVersion: batch/v1
kind: Job
metadata:
  name: shards
spec:
  managedBy: slipway.dev/operator
  completionMode: Indexed
  completions: 20
  parallelism: 4
  backoffLimitPerIndex: 1
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: shard
          image: registry:5000/busybox # the sandbox's registry
          command: [sh, -c, 'echo "shard $JOB_COMPLETION_INDEX"; test "$JOB_COMPLETION_INDEX" != 13']
