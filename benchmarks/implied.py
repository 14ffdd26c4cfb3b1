"""Our forecast against the options market's: `python benchmarks/implied.py DATA_FOLDER [MODEL]`.

The market's forecast is Cboe's index of 30-day implied volatility for each of four securities. Every day from
2020 is an origin, so the model has not learned from any outcome. The folder holds panel/, implied/ and
earnings.csv.
"""

import logging
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import tickercast
from tickercast.api.extras import model_loader
from tickercast.forecasts.answers.valuation import VERDICTS, volatility_signs
from tickercast.forecasts.contract import LEVELS, NORMAL_SCORES
from tickercast.forecasts.lattice import black
from tickercast.forecasts.options import DAYS_A_YEAR, yearly_volatility
from tickercast.judge.losses import pinball
from tickercast.prices.prices import Prices

SECURITIES = {
    "SPY": ("panel/us-etfs.parquet", "VIX"),
    "AAPL": ("panel/us-stocks.parquet", "VXAPL"),
    "AMZN": ("panel/us-stocks.parquet", "VXAZN"),
    "USO": ("implied/USO.csv", "OVX"),
}
START, HORIZON, RESAMPLES = pd.Timestamp("2020-01-01"), 21, 2000


def record_of(prices: Prices, index: "pd.Series[float]", model: str) -> pd.DataFrame:
    """For each origin: three forecasts' losses, our verdict, and a straddle seller's result."""
    starts, ends = prices.dates[:-HORIZON], prices.dates[HORIZON:]
    logs = np.log(prices.column("adj_close"))
    returns, years = logs[HORIZON:] - logs[:-HORIZON], (ends - starts).days.to_numpy() / DAYS_A_YEAR
    implied = index.reindex(starts).to_numpy(float) / 100
    deviations = implied * np.sqrt(years)
    # The market's width, with the scale and the shape that had suited it before.
    shape = np.nanquantile((returns / deviations)[ends < START], LEVELS)
    origins = np.flatnonzero((starts >= START) & ~np.isnan(implied))
    returns, years, implied, deviations = (each[origins] for each in (returns, years, implied, deviations))

    predictor = model_loader(()).load(model, prices, range(1, HORIZON + 1))
    ours = predictor.predict(prices, origins).quantiles_at(np.array([HORIZON]))[:, 0]
    premiums = 2 * black(np.ones(1), np.ones(1), deviations)
    columns = {
        "ours": pinball(ours, returns),
        "normal": pinball(np.outer(deviations, NORMAL_SCORES) - deviations[:, None] ** 2 / 2, returns),
        "fitted": pinball(np.outer(deviations, shape), returns),
        "verdict": VERDICTS[volatility_signs(implied, yearly_volatility(ours, years)) + 1],
        "ratio": implied / yearly_volatility(ours, years),
        # As a share of the premium.
        "result": 1 - np.abs(np.expm1(returns)) / premiums,
    }
    return pd.DataFrame(columns, starts[origins])


def describe_sellers(record: pd.DataFrame) -> str:
    results, thirds = record.groupby("verdict")["result"], record.groupby("third")["result"].mean()
    by_third = (
        f"by thirds of the market's volatility over ours, {', '.join(f'{one:+.0%}' for one in thirds)}; "
    )
    return by_third + ", ".join(
        f"{verdict} {own.mean():+.0%} (of {len(own):,}; {(own < 0).mean():.0%} lost, worst {own.min():.0%})"
        for verdict, own in results
    )


def describe_gain(record: pd.DataFrame) -> str:
    """How much better sellers did where we said overpriced, with a 90% interval from resampling quarters."""
    quarters = pd.DatetimeIndex(record.index).to_period("Q")
    totals = record.groupby([quarters, record["verdict"] == "overpriced"])["result"].agg(["sum", "count"])
    by_quarter = totals.unstack(fill_value=0).to_numpy().reshape(-1, 2, 2)
    draws = np.random.default_rng(0).integers(len(by_quarter), size=(RESAMPLES, len(by_quarter)))
    sums = np.vstack([by_quarter.sum(axis=0)[None], by_quarter[draws].sum(axis=1)])
    gains = np.diff(sums[:, 0] / sums[:, 1])[:, 0]
    low, high = np.quantile(gains[1:], [0.05, 0.95])
    return f"{gains[0]:+.0%} of the premium ({low:+.0%} to {high:+.0%})"


def main(folder: Path, model: str = "pretrained") -> None:
    logging.disable(logging.WARNING)
    records = []
    for symbol, (file, index) in SECURITIES.items():
        earnings = folder / "earnings.csv" if "stocks" in file else None
        prices = tickercast.load(folder / file, symbol=symbol, earnings=earnings)
        closes = pd.read_csv(folder / "implied" / f"{index}.csv", index_col="date", parse_dates=True)["close"]
        records.append(record := record_of(prices, closes, model))
        record["third"] = pd.qcut(record["ratio"], 3, labels=False)
        ours, normal, fitted = record[["ours", "normal", "fitted"]].mean()
        print(
            f"{symbol} to {record.index[-1]:%Y-%m}: our loss is {ours / normal:.3f} of Black-Scholes', ",
            end="",
        )
        print(f"and {ours / fitted:.3f} of the fitted market's. Sellers: {describe_sellers(record)}")
    everything = pd.concat(records)
    print(f"All. Sellers: {describe_sellers(everything)}")
    print(f"Overpriced against the rest: {describe_gain(everything)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
