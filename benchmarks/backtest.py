"""A daily backtest since 2020, whole process: `python benchmarks/backtest.py speed|memory PANEL.parquet`.

`speed` times every fourth symbol against `arch` making the same forecasts on all cores. `memory` copies
those symbols until there are 6,000, and reports the peak of the command and its workers together.
"""

import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import psutil

from tickercast.forecasts.contract import HORIZON, LEVELS

START = "2020-01-01"
MARKET = 6000


def arch_forecasts(symbol: str, closes: "pd.Series[float]") -> pd.DataFrame:
    """GJR-GARCH-t, refitted every 250 days on the last 2,500, with `arch`'s default 1,000 paths."""
    from arch import arch_model

    warnings.simplefilter("ignore")
    returns = 100 * np.diff(np.log(closes.to_numpy(float)))
    blocks = []
    for start in range(max(int(closes.index.searchsorted(START)), 30), len(closes), 250):
        first = max(0, start - 2500)
        model = arch_model(returns[first : start + 249], p=1, o=1, q=1, dist="t", rescale=False)
        fitted = model.fit(last_obs=start - first, disp="off", show_warning=False)
        forecast = fitted.forecast(horizon=HORIZON, start=start - first - 1, method="simulation")
        totals = np.cumsum(np.asarray(forecast.simulations.values), axis=2)
        origins = closes.iloc[start : start + len(totals)]
        for horizon in (1, 5, 20):
            prices = origins.to_numpy() * np.exp(np.quantile(totals[..., horizon - 1], LEVELS, axis=1) / 100)
            blocks.append(pd.DataFrame(prices.T, origins.index).assign(symbol=symbol, horizon=horizon))
    return pd.concat(blocks)


def peer(prices: Path) -> None:
    panel = pd.read_parquet(prices, columns=["symbol", "date", "close"])
    closes = panel.set_index(pd.to_datetime(panel["date"])).groupby("symbol")["close"]
    tables = joblib.Parallel(-1)(joblib.delayed(arch_forecasts)(*each) for each in closes)
    pd.concat(tables).to_csv(prices.with_name("peer.csv"))


def measure(label: str, *command: object) -> float:
    """Memory is the proportional set size where there is one, which counts a shared library once."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        try:
            sizes = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
            peak = max(peak, sum(getattr(size, "pss", size.rss) for size in sizes))
            process.wait(0.5)
        except psutil.Error:
            continue
    seconds = time.perf_counter() - started
    if process.wait():
        raise SystemExit(f"Failed: {' '.join(map(str, command))}")
    print(f"{label}: {seconds:.1f} s, {peak / 1e9:.2f} GB", flush=True)
    return seconds


def backtest(prices: Path, model: str, *options: object) -> float:
    command = Path(sys.executable).with_name("tickercast")
    return measure(model, command, "backtest", prices, "--model", model, "--from", START, *options)


def main(task: str, panel_file: Path) -> None:
    panel = pd.read_parquet(panel_file)
    chosen = panel[panel["symbol"].isin(sorted(set(panel["symbol"]))[::4])].astype({"symbol": str})
    with tempfile.TemporaryDirectory() as folder:
        prices, forecasts = Path(folder) / "prices.parquet", Path(folder) / "forecasts.csv"
        if task == "memory":
            copies = range(MARKET // chosen["symbol"].nunique())
            pd.concat(chosen.assign(symbol=chosen["symbol"] + f"-{n}") for n in copies).to_parquet(
                prices, index=False
            )
            backtest(prices, "pretrained")
            return
        chosen.to_parquet(prices, index=False)
        ours = {model: backtest(prices, model, "--forecasts", forecasts) for model in ("pretrained", "garch")}
        theirs = measure("arch", sys.executable, __file__, "peer", prices)
    for model, seconds in ours.items():
        print(f"{model} is {theirs / seconds:.1f} times as fast")


if __name__ == "__main__":
    if sys.argv[1] == "peer":
        peer(Path(sys.argv[2]))
    else:
        main(sys.argv[1], Path(sys.argv[2]))
