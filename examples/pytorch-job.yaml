# A Job on two nodes. Each node runs the container's command, with RANK, WORLD_SIZE and MASTER_ADDR set.
apiVersion: batch/v1
kind: Job
metadata:
  name: pytorch
  annotations:
    slipway.dev/spec: |
      nodes: 2
      tasksPerNode: 1
      # The sandbox has no PyTorch image, so these two lines take the nodes' own Python in its place.
      image: null
      setup: export PATH=/opt/python/bin:$PATH
spec:
  managedBy: slipway.dev/operator
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: train
          image: pytorch/pytorch
          resources:
            limits: {nvidia.com/gpu: 1}
          command: [python, -c]
          args:
            - |
              import torch
              import torch.distributed as dist

              dist.init_process_group("gloo")
              total = torch.tensor(dist.get_rank() + 1)
              dist.all_reduce(total)
              print(f"rank {dist.get_rank()} of {dist.get_world_size()}: sum {total.item()}")
              dist.destroy_process_group()
