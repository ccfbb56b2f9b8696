"""A DDP training that checkpoints, and meets a seeded series of faults. src/bench/healing runs it."""

import os
import random
import sys
import time
from datetime import timedelta
from pathlib import Path

STEPS = 300
CHECKPOINT_EVERY = 10
RANK = int(os.environ.get("RANK") or os.environ["SLURM_PROCID"])
NODE = os.environ["SLURMD_NODENAME"]


def note(event: str) -> None:
    with open("events", "a") as events:
        events.write(f"{time.time():.3f} {event}\n")


def meet_fault(fault: str | None) -> None:
    """Each comes once, to rank 1. A bad node then fails every step that it is given."""
    if fault and RANK == 1 and not Path(fault).exists():
        Path(fault).write_text(NODE)
        note(fault)
        if fault == "crash":
            os._exit(1)
        if fault in ("hang", "kill"):
            time.sleep(3600)
    if Path("bad").exists() and Path("bad").read_text() == NODE:
        os._exit(1)


def supervisor_kilobytes() -> int:
    """Of this process's parent, and of the guard that it has beside it."""
    parent = os.getppid()
    family = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
    statuses = [Path(f"/proc/{pid}/status").read_text() for pid in [parent, *family] if int(pid) != os.getpid()]
    return sum(int(status.split("VmRSS:")[1].split()[0]) for status in statuses)


def train(faults: dict[int, str], timeout: timedelta) -> None:
    import torch

    torch.distributed.init_process_group("gloo", rank=RANK, world_size=2, timeout=timedelta(seconds=60))
    group = torch.distributed.new_group(timeout=timeout)
    torch.manual_seed(0)
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(64, 64), process_group=group)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    first = 0
    if Path("checkpoint").exists():
        first, weights = torch.load("checkpoint")
        model.load_state_dict(weights)
    began = time.time()
    for step in range(first, STEPS):
        meet_fault(faults.get(step))
        batch = torch.randn(32, 64, generator=torch.Generator().manual_seed(2 * step + RANK))
        optimizer.zero_grad()
        (model(batch) - batch).square().mean().backward()
        optimizer.step()
        time.sleep(0.1)  # stands for a GPU's work, which leaves the CPUs free
        if RANK == 0:
            print("step", step, flush=True)
        if RANK == 0 and (step + 1) % CHECKPOINT_EVERY == 0:
            torch.save((step + 1, model.state_dict()), "checkpoint.part")
            os.rename("checkpoint.part", "checkpoint")
            note(f"saved {step + 1}")
    if RANK == 0:
        note(f"rate {(STEPS - first) / (time.time() - began):.3f}")
        note(f"resident {supervisor_kilobytes()}")
        note(f"finished {sum(p.double().abs().sum().item() for p in model.parameters())!r}")


if __name__ == "__main__":
    if RANK == 1:
        note("start")
    seed, seconds = map(int, sys.argv[1:])
    rng = random.Random(seed)
    series = ["crash", "hang", "kill", "bad"] if seed else []
    train({60 * place + rng.randrange(30): fault for place, fault in enumerate(series, 1)}, timedelta(seconds=seconds))
