# DistributedDataParallel with a task for each GPU. With no real GPU, as in the sandbox, it trains on CPUs.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: ddp
spec:
  nodes: 2
  tasksPerNode: 2
  gpusPerNode: 2
  binding:
    localRank: device
  setup: export PATH=/opt/python/bin:$PATH # the sandbox's Python; at a site, "module load" or an image
  command:
    - python
    - -c
    - |
      import os
      import torch
      import torch.distributed as dist

      index = int(os.environ["LOCAL_RANK"])
      gpu = torch.cuda.is_available()
      device = torch.device("cuda", index) if gpu else torch.device("cpu")
      dist.init_process_group("nccl" if gpu else "gloo")
      rank = dist.get_rank()

      model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1, 1, bias=False).to(device))
      optimizer = torch.optim.SGD(model.parameters(), lr=0.2)
      # Each rank's data has a slope of its own, so only shared gradients lead to the mean, 2.5.
      x = torch.ones(1, 1, device=device)
      for _ in range(30):
          optimizer.zero_grad()
          torch.nn.functional.mse_loss(model(x), (rank + 1) * x).backward()
          optimizer.step()
      print(f"rank {rank} on device {index}: slope {model.module.weight.item():.3f}")
      dist.destroy_process_group()
