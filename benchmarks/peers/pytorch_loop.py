"""tickercast's `lstm` or `gru` in a plain full-batch loop: `pytorch_loop.py FAMILY PROBLEM.npz EPOCHS`

Prints the warm-up's seconds, and the seconds and validation loss after each epoch.
"""

import json
import sys
import time
from typing import Any

import numpy as np
import torch

RATE = 0.01
DAYS = torch.arange(1.0, 21)


def build(family: str, given: dict[str, Any]) -> Any:
    """With Keras's starting weights. Its GRU has the first two gates the other way round."""
    features, units = given["trunk0"].shape[0], given["trunk1"].shape[0]
    trunk = getattr(torch.nn, family.upper())(features, units, num_layers=2, batch_first=True)
    order = torch.arange(4 * units).view(4, units)[[1, 0, 2] if family == "gru" else slice(None)].flatten()
    for layer in range(2):
        kernel, recurrent, bias = (given[f"trunk{3 * layer + part}"][..., order] for part in range(3))
        biases = bias if family == "gru" else (bias, torch.zeros_like(bias))
        for weight, value in zip(trunk.all_weights[layer], (kernel.T, recurrent.T, *biases), strict=True):
            weight.data.copy_(value)
    drift, spread = torch.nn.Linear(units, len(DAYS), bias=False), torch.nn.Linear(units, 1)
    for weight in (*drift.parameters(), *spread.parameters()):
        torch.nn.init.zeros_(weight)
    return torch.nn.ModuleList([trunk, drift, spread])


def loss_of(network: Any, given: dict[str, Any], part: str) -> Any:
    trunk, drift, spread = network
    state = trunk(given[f"{part}_days"])[0][:, -1]
    drifts, factors = drift(state) / DAYS**2, (spread(state) / DAYS**0.5).clamp(-3, 3).exp()
    moves = given[f"{part}_returns"] / given[f"{part}_sigmas"]
    errors = (moves - drifts)[..., None] - factors[..., None] * given["shape"]
    pinball = (errors * given["levels"] + torch.relu(-errors)).mean(dim=2)
    return (pinball * given[f"{part}_known"] * DAYS**-2).sum(dim=1).mean() / (DAYS**-2).sum()


def check(network: Any, given: dict[str, Any]) -> None:
    """With a head that isn't zero, the loss must be Keras's, or the two sides aren't on one problem."""
    network[1].weight.data.fill_(given["probe"])
    network[2].weight.data.fill_(given["probe"])
    torch.testing.assert_close(loss_of(network, given, "held_out"), given["probe_loss"], rtol=1e-4, atol=0)


def train(network: Any, given: dict[str, Any], epochs: int) -> list[tuple[float, float]]:
    started, curve = time.perf_counter(), []
    optimizer = torch.optim.Adam(network.parameters(), RATE)
    for _ in range(epochs):
        optimizer.zero_grad()
        loss_of(network, given, "training").backward()
        optimizer.step()
        with torch.no_grad():
            loss = float(loss_of(network, given, "held_out"))
        curve.append((time.perf_counter() - started, loss))
    return curve


if __name__ == "__main__":
    family, file, epochs = sys.argv[1:]
    given = {name: torch.tensor(array, dtype=torch.float32) for name, array in np.load(file).items()}
    [(first, _)] = train(build(family, given), given, 1)
    check(build(family, given), given)
    curve = train(build(family, given), given, int(epochs))
    print(json.dumps([max(first - curve[0][0], 0), [curve]]))
