"""GJR-GARCH-t by `arch` at its quickest, on all cores: `arch_garch.py PRICES START LEVELS OUTPUT`

The variances are analytic, since simulating paths takes ten times as long.
"""

import json
import sys
import warnings
from typing import Any

import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import scipy.special
from arch import arch_model

HORIZONS = np.array([1, 5, 20])
REFIT_DAYS, FITTED_DAYS, FEWEST_DAYS = 250, 2500, 30


def moves_from(returns: Any, start: int, levels: list[float]) -> Any:
    """(origins, horizons, levels), in percent: from one fit at the row `start`, until the next fit."""
    first = max(0, start - FITTED_DAYS)
    model = arch_model(returns[first : start + REFIT_DAYS - 1], p=1, o=1, q=1, dist="t", rescale=False)
    fitted = model.fit(last_obs=start - first, disp="off", show_warning=False)
    daily = fitted.forecast(horizon=int(HORIZONS[-1]), start=start - first - 1).variance.to_numpy()
    sigmas, freedom = np.sqrt(daily.cumsum(axis=1)[:, HORIZONS - 1, None]), fitted.params["nu"]
    shape = scipy.special.stdtrit(freedom, levels) * np.sqrt(1 - 2 / freedom)
    return fitted.params["mu"] * HORIZONS[:, None] + sigmas * shape


def forecasts(symbol: object, dates: Any, closes: Any, day: str, levels: list[float]) -> pa.Table:
    warnings.simplefilter("ignore")
    returns, first = 100 * np.diff(np.log(closes)), max(dates.searchsorted(np.datetime64(day)), FEWEST_DAYS)
    moves = np.concatenate(
        [moves_from(returns, start, levels) for start in range(first, len(closes), REFIT_DAYS)]
    )
    rows = np.arange(first, len(closes)).repeat(len(HORIZONS))
    prices = closes[rows] * np.exp(moves.reshape(len(rows), -1).T / 100)
    return pa.table(
        {
            "symbol": pa.repeat(str(symbol), len(rows)),
            "origin": dates[rows],
            "horizon": np.resize(HORIZONS, len(rows)),
            "origin_close": closes[rows],
            **{f"q{level}": column for level, column in zip(levels, prices, strict=True)},
        }
    )


if __name__ == "__main__":
    file, day, levels, output = sys.argv[1:]
    tasks = (
        joblib.delayed(forecasts)(
            symbol,
            own["date"].to_numpy("datetime64[D]"),
            own["close"].to_numpy(float),
            day,
            json.loads(levels),
        )
        for symbol, own in pd.read_parquet(file, columns=["symbol", "date", "close"]).groupby("symbol")
    )
    pyarrow.csv.write_csv(pa.concat_tables(joblib.Parallel(-1)(tasks)), output)
