"""neuralforecast's LSTM for each symbol, on all cores: `neuralforecast_lstm.py PRICES START LEVELS OUTPUT`"""

import json
import multiprocessing
import sys

import numpy as np
import pandas as pd
import torch
from neuralforecast import NeuralForecast
from neuralforecast.losses.pytorch import MQLoss
from neuralforecast.models import LSTM

DAYS = 20
BATCH = 128


def forecasts(symbol: object, closes: "pd.Series[float]", day: str, levels: list[float]) -> pd.DataFrame:
    """One fit, with the sizes, batch, rate, held-out share and patience of tickercast's `lstm`."""
    torch.set_num_threads(1)
    first = int(closes.index.searchsorted(day))
    held_out = first // 5
    epoch = (first - held_out) // BATCH + 1
    loss = MQLoss(quantiles=levels)
    model = LSTM(
        h=DAYS,
        input_size=DAYS - 1,  # With any more, its first day ahead is read from a state 19 days old.
        scaler_type="standard",
        encoder_hidden_size=32,
        decoder_hidden_size=32,
        loss=loss,
        learning_rate=3e-3,
        windows_batch_size=BATCH,
        max_steps=40 * epoch,
        val_check_steps=epoch,
        early_stop_patience_steps=4,
        accelerator="cpu",
        logger=False,
        enable_progress_bar=False,
        enable_model_summary=False,
        enable_checkpointing=False,
    )
    series = pd.DataFrame({"unique_id": 0, "ds": range(len(closes)), "y": np.log(closes.to_numpy())})
    made = NeuralForecast([model], freq=1).cross_validation(
        series, n_windows=None, val_size=held_out, test_size=len(closes) - first - 1, step_size=1
    )
    made = made[(made["ds"] - made["cutoff"]).isin([1, 5, 20])]
    prices = np.exp(np.sort(made[[f"LSTM{name}" for name in loss.output_names]].to_numpy()))
    origins, horizons = closes.iloc[made["cutoff"]], (made["ds"] - made["cutoff"]).to_numpy()
    table = pd.DataFrame(prices, origins.index.rename("origin"), [f"q{level}" for level in levels])
    return table.assign(symbol=str(symbol), horizon=horizons, origin_close=origins.to_numpy())


if __name__ == "__main__":
    file, day, levels, output = sys.argv[1:]
    closes = pd.read_parquet(file, columns=["symbol", "date", "close"]).set_index("date").groupby("symbol")
    tasks = [(*each, day, json.loads(levels)) for each in closes["close"]]
    with multiprocessing.Pool() as pool:
        pd.concat(pool.starmap(forecasts, tasks, chunksize=1)).to_csv(output)
