# The usual torchrun Job, with a headless Service. On Slurm it is one job with a node for each index.
apiVersion: v1
kind: Service
metadata:
  name: torchrun
spec:
  clusterIP: None
  selector: {job-name: torchrun}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: torchrun
spec:
  managedBy: slipway.dev/operator
  completionMode: Indexed
  completions: 2
  parallelism: 2
  backoffLimit: 0
  template:
    spec:
      subdomain: torchrun
      restartPolicy: Never
      containers:
        - name: train
          image: pytorch/pytorch
          env:
            - {name: MASTER_ADDR, value: torchrun-0.torchrun}
            - {name: MASTER_PORT, value: "29500"}
            - name: TRAINING
              value: |
                import torch, torch.distributed as dist
                dist.init_process_group("gloo")
                total = torch.tensor(dist.get_rank() + 1)
                dist.all_reduce(total)
                print(f"rank {dist.get_rank()} of {dist.get_world_size()}: sum {total.item()}")
                dist.destroy_process_group()
          command: [sh, -c]
          args:
            - |
              echo "$TRAINING" >train.py
              torchrun --nnodes 2 --node_rank $JOB_COMPLETION_INDEX --master_addr $MASTER_ADDR --master_port $MASTER_PORT train.py
          resources:
            limits: {nvidia.com/gpu: 1}
          volumeMounts:
            - {name: shm, mountPath: /dev/shm}
      volumes:
        - {name: shm, emptyDir: {medium: Memory}}
