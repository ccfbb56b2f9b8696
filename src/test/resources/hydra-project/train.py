"""Fits a line, saves after each step, and writes its loss where Hydra puts a run's output."""

import json
import os
from pathlib import Path

import hydra
import torch
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig


@hydra.main(version_base=None, config_path=".", config_name="config")
def main(config: DictConfig) -> None:
    saved = Path("checkpoint.pt")
    first, weights = torch.load(saved) if saved.exists() else (0, torch.zeros(config.model.width))
    for step in range(first, config.steps):
        assert step != config.crash_at
        weights.requires_grad_()
        loss = (weights - 1).square().sum()
        loss.backward()
        weights = (weights - config.rate * weights.grad).detach()
        torch.save((step + 1, weights), saved)
    output = Path(HydraConfig.get().runtime.output_dir)
    (output / "metrics.json").write_text(json.dumps({"loss": loss.item()}))
    print(f"trained from step {first} at {os.environ['SLIPWAY_COMMIT']}")


if __name__ == "__main__":
    main()
