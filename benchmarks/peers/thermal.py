"""The published hardness sensor in PyTorch."""

import torch
from torch import nn


def lstm_steps(batch, points, units, *, bfloat16):
    """Ten steps a call, with fused Adam."""
    x, y = torch.randn(batch, points, 3), torch.randn(batch, points - 1)
    recurrent = nn.LSTM(3, units, 2, batch_first=True)
    head = nn.Sequential(nn.Linear(units, 100), nn.ReLU(), nn.Dropout(0.5), nn.Linear(100, 1))
    weights = [*recurrent.parameters(), *head.parameters()]
    adam = torch.optim.Adam(weights, 1e-3, fused=True)

    def steps():
        for _ in range(10):
            adam.zero_grad()
            with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
                loss = nn.functional.mse_loss(head(recurrent(x)[0])[:, :-1, 0], y)
            loss.backward()
            nn.utils.clip_grad_norm_(weights, 1.0)
            adam.step()

    return steps
