# An ordinary Kubernetes Job. Its managedBy is all that sends it to Slurm.
apiVersion: v1
kind: ConfigMap
metadata:
  name: word-count
data:
  text: the quick brown fox jumps over the lazy dog
---
apiVersion: batch/v1
kind: Job
metadata:
  name: word-count
spec:
  managedBy: slipway.dev/operator
  backoffLimit: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: count
          image: registry:5000/busybox # the sandbox's registry
          command: [sh, -c]
          args: ['tr " " "\n" </input/text >/work/words && echo "$(JOB): $(grep -c . /work/words) words"']
          env:
            - {name: JOB, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          resources:
            requests: {cpu: 1500m, memory: 1G}
          volumeMounts:
            - {name: input, mountPath: /input}
            - {name: work, mountPath: /work}
      volumes:
        - {name: input, configMap: {name: word-count}}
        - {name: work, emptyDir: {}}
