import torch


def build() -> torch.nn.Module:
    torch.manual_seed(0)
    return torch.nn.Linear(4, 1)
