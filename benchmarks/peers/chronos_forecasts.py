"""Chronos: `chronos_forecasts.py market|batch MODEL_FOLDER FILE...`"""

import sys
import time
from typing import Any

import numpy as np
import pandas as pd
import torch
from chronos import BaseChronosPipeline

BATCH = 32
DAYS = 20


def predict(pipeline: Any, contexts: Any, steps: int) -> Any:
    """(series, context), with NaN before a short one -> (series, steps, the model's own levels)."""
    batches = torch.tensor(contexts, dtype=torch.float32).split(BATCH)
    trimmed = (batch[:, batch.isfinite().any(dim=0)] for batch in batches)
    made = [pipeline.predict(list(batch), prediction_length=steps) for batch in trimmed]
    return np.stack([each.squeeze(0).numpy().T for batch in made for each in batch])


def market(pipeline: Any, prices: str, context: str, output: str) -> None:
    """Every symbol's next days, from its last log closes."""
    closes = dict(iter(pd.read_parquet(prices, columns=["symbol", "close"]).groupby("symbol")["close"]))
    contexts = np.full((len(closes), int(context)), np.nan)
    for row, own in zip(contexts, closes.values(), strict=True):
        row[-len(own) :] = np.log(own.to_numpy()[-len(row) :])
    quantiles = np.exp(predict(pipeline, contexts, DAYS)).reshape(len(closes) * DAYS, -1)
    rows = pd.MultiIndex.from_product([list(closes), range(1, DAYS + 1)], names=["symbol", "horizon"])
    pd.DataFrame(quantiles, rows, pipeline.quantiles).to_csv(output)


def batch(pipeline: Any, file: str) -> None:
    """Print the seconds that one forecast takes, once the model is warm."""
    contexts = np.load(file)
    predict(pipeline, contexts[:BATCH], DAYS)
    started = time.perf_counter()
    predict(pipeline, contexts, DAYS)
    print((time.perf_counter() - started) / len(contexts))


if __name__ == "__main__":
    task, folder, *files = sys.argv[1:]
    tasks: dict[str, Any] = {"market": market, "batch": batch}
    tasks[task](BaseChronosPipeline.from_pretrained(folder, device_map="cpu"), *files)
