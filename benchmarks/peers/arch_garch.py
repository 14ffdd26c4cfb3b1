"""GJR-GARCH-t by `arch`, on all cores: `arch_garch.py PRICES START LEVELS OUTPUT`"""

import json
import sys
import warnings

import joblib
import numpy as np
import pandas as pd
from arch import arch_model


def forecasts(symbol: object, closes: "pd.Series[float]", day: str, levels: list[float]) -> pd.DataFrame:
    """Refitted every 250 days on the last 2,500, with `arch`'s default 1,000 paths."""
    warnings.simplefilter("ignore")
    returns = 100 * np.diff(np.log(closes.to_numpy(float)))
    blocks = []
    for start in range(max(int(closes.index.searchsorted(day)), 30), len(closes), 250):
        first = max(0, start - 2500)
        model = arch_model(returns[first : start + 249], p=1, o=1, q=1, dist="t", rescale=False)
        fitted = model.fit(last_obs=start - first, disp="off", show_warning=False)
        forecast = fitted.forecast(horizon=20, start=start - first - 1, method="simulation")
        totals = np.cumsum(np.asarray(forecast.simulations.values), axis=2)
        origins = closes.iloc[start : start + len(totals)]
        for horizon in (1, 5, 20):
            prices = origins.to_numpy() * np.exp(np.quantile(totals[..., horizon - 1], levels, axis=1) / 100)
            block = pd.DataFrame(prices.T, origins.index.rename("origin"), [f"q{level}" for level in levels])
            blocks.append(block.assign(symbol=str(symbol), horizon=horizon, origin_close=origins))
    return pd.concat(blocks)


if __name__ == "__main__":
    file, day, levels, output = sys.argv[1:]
    closes = pd.read_parquet(file, columns=["symbol", "date", "close"]).set_index("date").groupby("symbol")
    tasks = (joblib.delayed(forecasts)(*each, day, json.loads(levels)) for each in closes["close"])
    pd.concat(joblib.Parallel(-1)(tasks)).to_csv(output)
