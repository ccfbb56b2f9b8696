# Accelerate with a task for each node. Its launcher reads none of the init's variables, so it is told.
apiVersion: v1
kind: ConfigMap
metadata:
  name: accelerate-code
data:
  train.py: |
    import torch
    from accelerate import Accelerator

    accelerator = Accelerator()
    total = accelerator.reduce(torch.tensor(accelerator.process_index + 1), "sum")
    print(f"process {accelerator.process_index} of {accelerator.num_processes}: sum {total.item()}")
    accelerator.end_training()
---
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: accelerate
spec:
  nodes: 2
  tasksPerNode: 1
  setup: export PATH=/opt/python/bin:$PATH # the sandbox's Python; at a site, "module load" or an image
  files:
    - {configMap: accelerate-code, path: code}
  command:
    - accelerate
    - launch
    - --cpu # with GPUs, --multi_gpu
    - --num_processes=2 # over all nodes
    - --num_machines=$(GROUP_WORLD_SIZE)
    - --machine_rank=$(NODE_RANK)
    - --main_process_ip=$(MASTER_ADDR)
    - --main_process_port=$(MASTER_PORT)
    - $(SLIPWAY_FILES)/code/train.py
