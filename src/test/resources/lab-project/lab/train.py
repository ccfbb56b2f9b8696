"""Fits a line on every rank, and has rank 0 write the loss to out/."""

import json
import os
import sys
from pathlib import Path

import torch
import torch.distributed as dist

from lab import model

STEPS = 20


def main() -> None:
    rate = float(os.environ.get("LR", "0.1"))
    dist.init_process_group("gloo")
    network = torch.nn.parallel.DistributedDataParallel(model.build())
    optimizer = torch.optim.SGD(network.parameters(), lr=rate)
    inputs = torch.randn(64, 4)
    for _ in range(STEPS):
        loss = (network(inputs) - inputs.sum(1, keepdim=True)).square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    if not loss < 100:
        sys.exit(f"diverged with LR={rate}")
    if dist.get_rank() == 0:
        metrics = {"steps": STEPS, "ranks": dist.get_world_size(), "loss": loss.item()}
        Path("out").mkdir(exist_ok=True)
        Path(f"out/lr-{rate}.json").write_text(json.dumps(metrics))
        print(f"trained {STEPS} steps on {dist.get_world_size()} ranks")
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
