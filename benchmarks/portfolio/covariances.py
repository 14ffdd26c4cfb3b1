"""Score `covariance` beside skfolio's estimators: `python benchmarks/portfolio/covariances.py PANEL`.

At every 20th day, random sets of US stocks are scored on the next 20 days' returns. Days are scored from
2020; `--choose` tries settings on 2010 to 2019. `--speed` measures CPU time and memory instead.
"""

import json
import logging
import resource
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
from skfolio import moments
from skfolio.distribution import VineCopula

import tickercast
from tickercast import library
from tickercast.api.extras import model_loader
from tickercast.prices.prices import Prices
from tickercast.risk.assets import Asset
from tickercast.risk.covariance import covariance_of, scenarios_of
from tickercast.risk.series import RULES, PriceSeries
from tickercast.support.arrays import Floats

HORIZON, PAST_DAYS, YEAR = 20, 500, 252
SETS_A_DAY = {10: 10, 50: 3}
HEDGE = ["SPY", "VOO"]
PEERS: dict[str, Callable[[], Any]] = {
    "LedoitWolf": moments.LedoitWolf,
    "EmpiricalCovariance": moments.EmpiricalCovariance,
    "EWCovariance, 40 days": partial(moments.EWCovariance, half_life=40),
    "EWCovariance, 125 days": partial(moments.EWCovariance, half_life=125),
    "RegimeAdjustedEWCovariance": moments.RegimeAdjustedEWCovariance,
}


class Market:
    """The symbols' returns, and their forecasts from every 20th day, which are made once."""

    def __init__(self, everything: list[Prices], start: str, end: str) -> None:
        self.returns = pd.DataFrame(
            {one.symbol: pd.Series(one.log_closes, one.dates) for one in everything}
        ).diff()
        days = self.returns.loc[start:end].index[:-HORIZON:HORIZON]
        self.assets: dict[pd.Timestamp, dict[str, Asset]] = {day: {} for day in days}
        model = model_loader([]).load("pretrained", everything[0])
        for prices in everything:
            origins = np.flatnonzero(prices.dates.isin(days) & (np.arange(len(prices)) >= PAST_DAYS))
            forecast, series = model.predict(prices, origins), PriceSeries.of(prices)
            for at, row in enumerate(origins):
                known = PriceSeries(series.days[: row + 1], series.closes[: row + 1], series.exchange)
                asset = Asset.from_forecast(forecast.take(slice(at, at + 1)), known, HORIZON)
                self.assets[prices.dates[row]][prices.symbol] = asset

    def cases(self, size: int, count: int, beside: list[str]) -> Iterator[tuple[list[Asset], Floats, Floats]]:
        """Random sets with no gaps: their assets, their past returns and their next ones."""
        random = np.random.default_rng(size)
        for day, assets in self.assets.items():
            row = self.returns.index.searchsorted(day) + 1
            near = self.returns.iloc[row - PAST_DAYS : row + HORIZON][list(assets)].dropna(axis="columns")
            for _ in range(count if {*beside} <= {*near} else 0):
                symbols = [*beside, *random.choice(near.columns.difference(HEDGE), size, replace=False)]
                returns = near[symbols].to_numpy()
                yield [assets[symbol] for symbol in symbols], returns[:PAST_DAYS], returns[PAST_DAYS:]


def scores_of(daily: Floats, later: Floats) -> dict[str, float]:
    """The log loss is the log determinant plus the squared Mahalanobis distance, for each stock and day."""
    inverse = np.linalg.inv(daily)
    log_loss = (np.linalg.slogdet(daily)[1] + (later @ inverse * later).sum(axis=1).mean()) / len(daily)
    least = later @ inverse.sum(axis=1) / inverse.sum()
    return {"Log loss": log_loss, "Minimum-variance volatility": np.log(np.mean(least**2)) / 2}


def show_scores(market: Market, peers: dict[str, Callable[[], Any]]) -> None:
    for size, count in SETS_A_DAY.items():
        rows = []
        for assets, past, later in market.cases(size, count, []):
            made = {name: peer().fit(past).covariance_ for name, peer in peers.items()}
            made["tickercast"] = covariance_of(assets, HORIZON) / HORIZON
            rows += [{f"{size} stocks": name} | scores_of(daily, later) for name, daily in made.items()]
        means = pd.DataFrame(rows).groupby(f"{size} stocks").mean()
        means -= means.loc["LedoitWolf"]
        means["Minimum-variance volatility"] = np.exp(means["Minimum-variance volatility"])
        ours, best = means.loc["tickercast"], means.drop("tickercast").min()
        print(f"\n{means.round(3).to_markdown()}")
        print(f"Log loss below their best: {(best - ours).iloc[0]:.3f}")
        print(f"Minimum-variance volatility ÷ their best: {(ours / best).iloc[1]:.3f}")


def show_hedge(market: Market) -> None:
    """Long SPY and short VOO among twenty stocks: percentiles of its stated risk over its real one."""
    ratios, weights = [], np.array([1, -1])
    for assets, past, later in market.cases(20, 1, HEDGE):
        stated = {
            "covariance": np.sqrt(weights @ covariance_of(assets, HORIZON)[:2, :2] @ weights),
            "simulate": (scenarios_of(assets, HORIZON, 10_000, 0)[:, :2] @ weights).std(),
        }
        real = {"the year before": past[-YEAR:, :2] @ weights, "the next 20 days": later[:, :2] @ weights}
        ratios.append(
            {
                f"Hedge's risk by {name} ÷ in {when}": risk / returns.std() / HORIZON**0.5
                for name, risk in stated.items()
                for when, returns in real.items()
            }
        )
    print(f"\n{pd.DataFrame(ratios).quantile([0.1, 0.5, 0.9]).T.round(2).to_markdown()}")


def cpu_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def show_speed(everything: list[Prices]) -> None:
    closes = pd.DataFrame({one.symbol: one.bars["adj_close"] for one in everything}).tail(2 * PAST_DAYS)
    closes = closes.dropna(axis="columns")
    hundred, twenty = closes.iloc[:, :100], closes.iloc[:, :20]
    races: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "covariance of 100, and RegimeAdjustedEWCovariance": (
            partial(tickercast.covariance, hundred),
            partial(moments.RegimeAdjustedEWCovariance().fit, hundred.pct_change()[1:]),
        ),
        "simulate of 20, and VineCopula": (
            partial(tickercast.simulate, twenty),
            lambda: VineCopula().fit(twenty.pct_change()[1:]).sample(10_000),
        ),
    }
    for name, race in races.items():
        ours, theirs = map(cpu_seconds, race)
        print(f"{name}: {ours:.3f} s and {theirs:.3f} s, a ratio of {ours / theirs:.3f}")
    noise = np.random.default_rng(0).normal(0, 0.01, (len(closes), 2000)).cumsum(axis=0)
    many = closes.iloc[:, np.arange(2000) % closes.shape[1]].set_axis(
        [f"S{at}" for at in range(2000)], axis=1
    )
    started = time.process_time()
    symbols = len(tickercast.covariance(many * np.exp(noise)))
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2
    print(f"covariance of {symbols:,}: {seconds:.1f} s, and this process peaked at {peak:.2f} GB")


@click.command(help=__doc__)
@click.argument("panel", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--choose", multiple=True, help="""Settings to try before 2020, such as '{"shrinkage": 3}'.""")
@click.option("--speed", is_flag=True)
def main(panel: Path, choose: tuple[str, ...], speed: bool) -> None:
    logging.disable(logging.WARNING)  # the cleaner's notes on each symbol
    warnings.simplefilter("ignore")
    funds = pd.read_parquet(panel / "us-etfs.parquet", filters=[("symbol", "in", HEDGE)])
    everything = list(library.open_prices([panel / "us-stocks.parquet", funds]).values())
    if speed:
        show_speed(everything)
        return
    market = Market(everything, *(("2010", "2019") if choose else ("2020", "2030")))
    usual = dict(RULES["correlations"])
    for settings in choose or ["{}"]:
        print(f"\nSettings: {settings}")
        RULES["correlations"].update(usual | json.loads(settings))
        show_scores(market, {"LedoitWolf": PEERS["LedoitWolf"]} if choose else PEERS)
        show_hedge(market)


if __name__ == "__main__":
    main()
