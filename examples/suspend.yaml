# Stays out of Slurm until it is resumed, and deletes itself an hour after it ends:
#   kubectl patch sj on-hold --type merge -p '{"spec": {"suspend": false}}'
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: on-hold
spec:
  suspend: true
  ttlSecondsAfterFinished: 3600
  command: [hostname]
