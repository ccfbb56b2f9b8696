# A run on Slurm at two every night. Tonight's is skipped if last night's is still queued or running.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly
spec:
  schedule: "0 2 * * *"
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 1
  jobTemplate:
    metadata:
      annotations:
        slipway.dev/spec: |
          partition: short
          timeLimit: 30m
    spec:
      managedBy: slipway.dev/operator
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: report
              image: registry:5000/busybox # the sandbox's registry
              command: [sh, -c, 'echo "report from $SLURM_JOB_PARTITION"']
