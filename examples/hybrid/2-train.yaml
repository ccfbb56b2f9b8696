# A Job on Slurm finds the claim's copy at its usual mount path.
apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  managedBy: slipway.dev/operator
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: train
          image: registry:5000/busybox # the sandbox's registry
          command: [sh, -c, 'mkdir -p /data/results && wc -w </data/text >/data/results/words']
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: corpus}}
