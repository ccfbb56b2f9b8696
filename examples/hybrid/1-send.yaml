# Lets a Pod use the plugin as this namespace's users do.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: courier
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: courier
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: slipway-user}
subjects:
  - {kind: ServiceAccount, name: courier}
---
# A Pod copies the claim to the path that the SlurmCluster maps it to.
apiVersion: batch/v1
kind: Job
metadata:
  name: send
spec:
  backoffLimit: 2
  template:
    spec:
      serviceAccountName: courier
      restartPolicy: Never
      containers:
        - name: sync
          image: slipway/kubectl-slurm
          args: [sync, "/data", ":$SCRATCH/claims/default/corpus"]
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: corpus}}
