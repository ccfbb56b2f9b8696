# torchrun with a task for each node and no flags: it reads the init's PET_* variables.
apiVersion: v1
kind: ConfigMap
metadata:
  name: torchrun-code
data:
  train.py: |
    import torch
    import torch.distributed as dist

    dist.init_process_group("gloo")
    value = torch.tensor([dist.get_rank() + 1])
    dist.all_reduce(value)
    print(f"worker {dist.get_rank()} of {dist.get_world_size()}: sum {value.item()}\n", end="")
    dist.destroy_process_group()
---
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: torchrun
spec:
  nodes: 2
  tasksPerNode: 1
  setup: export PATH=/opt/python/bin:$PATH # the sandbox's Python; at a site, "module load" or an image
  files:
    - {configMap: torchrun-code, path: code}
  env:
    - {name: PET_NPROC_PER_NODE, value: "2"} # "gpu" starts a worker for each
  command: [torchrun, $(SLIPWAY_FILES)/code/train.py]
