# PyTorch over 2 nodes x 2 tasks. Nothing in the code knows about Slurm.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: all-reduce
spec:
  nodes: 2
  tasksPerNode: 2
  setup: export PATH=/opt/python/bin:$PATH # the sandbox's Python; at a site, "module load" or an image
  command:
    - python
    - -c
    - |
      import torch
      import torch.distributed as dist

      dist.init_process_group("gloo")
      value = torch.tensor([dist.get_rank() + 1])
      dist.all_reduce(value)
      print(f"rank {dist.get_rank()} of {dist.get_world_size()}: sum {value.item()}")
      dist.destroy_process_group()
