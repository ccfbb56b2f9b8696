# A Pod copies the results back into the claim.
apiVersion: batch/v1
kind: Job
metadata:
  name: fetch
spec:
  backoffLimit: 2
  template:
    spec:
      serviceAccountName: courier
      restartPolicy: Never
      containers:
        - name: sync
          image: slipway/kubectl-slurm
          args: [sync, ":$SCRATCH/claims/default/corpus/results", "/data/results"]
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: corpus}}
