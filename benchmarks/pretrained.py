"""The pretrained model's card: `python benchmarks/pretrained.py PANEL_FOLDER [--plot FILE]`.

It scores every third day from 2020 against `garch`: every fourth US stock, the other panels, and the same
stocks with each input taken away. Intervals are 95%, from drawing whole months again for all symbols at
once, since symbols move together.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tickercast import library
from tickercast.forecasts.contract import LEVELS, MEDIAN
from tickercast.judge.baselines import BASELINES
from tickercast.judge.losses import pinball
from tickercast.judge.rules import HORIZONS
from tickercast.prices.prices import Prices
from tickercast.registry.predictors import open_predictor
from tickercast.support.arrays import Floats, Ints

START, STEP, LEAST_HISTORY, DRAWS = "2020-01-01", 3, 500, 1000
PANELS = ("us-etfs", "hong-kong", "europe", "crypto-fx")
BELOW = [f"below {level:g}" for level in LEVELS]

Quantiles = Callable[[Prices, Ints], Floats]


def hiding(*columns: str, model: str = "pretrained") -> Quantiles:
    def quantiles(prices: Prices, origins: Ints) -> Floats:
        poorer = replace(prices, bars=prices.bars.assign(**dict.fromkeys(columns, np.nan)))
        return open_predictor(model, poorer).predict(poorer, origins).quantiles

    return quantiles


def from_the_last(rows: int) -> Quantiles:
    """The file starts anew for each ten origins, so they have from `rows` rows to 27 more."""

    def quantiles(prices: Prices, origins: Ints) -> Floats:
        predictor, parts = open_predictor("pretrained", prices), []
        for some in np.split(origins, range(10, len(origins), 10)):
            first = some[0] + 1 - rows
            short = replace(prices, bars=prices.bars.iloc[first : some[-1] + 1])
            parts.append(predictor.predict(short, some - first).quantiles)
        return np.concatenate(parts)

    return quantiles


POORER = {
    "No volume": hiding("volume"),
    "No high and low": hiding("high", "low"),
    "No open": hiding("open"),
    "Closes and volume": hiding("open", "high", "low"),
    "Closes only": hiding("open", "high", "low", "volume"),
    "About 250 rows": from_the_last(235),
    "30 to 57 rows": from_the_last(30),
    "`walk`": hiding(model="walk"),
}


def outcomes(symbols: Iterable[Prices], models: dict[str, Quantiles]) -> pd.DataFrame:
    """A row per model, symbol, origin and horizon."""
    parts = []
    for prices in symbols:
        first = max(int(prices.dates.searchsorted(START)), LEAST_HISTORY)
        origins, closes = np.arange(first, len(prices) - 1, STEP), prices.log_closes
        if not len(origins):
            continue
        garch, returns = BASELINES["garch"].predict(prices, origins).quantiles, pd.Series(closes).diff()
        unrest = (returns.rolling(20).std() / returns.rolling(250).std()).to_numpy()
        for name, model in models.items():
            quantiles = model(prices, origins)
            for horizon in HORIZONS:
                rows = origins[origins + horizon < len(prices)]
                moves, fans = closes[rows + horizon] - closes[rows], quantiles[: len(rows), horizon - 1]
                columns = {
                    "month": prices.dates[rows].to_period("M"),
                    "loss": pinball(fans, moves),
                    "garch": pinball(garch[: len(rows), horizon - 1], moves),
                    "error": np.abs(moves - fans[:, MEDIAN]),
                    "move": np.abs(moves),
                    "unrest": unrest[rows],
                    **dict(zip(BELOW, (moves[:, None] < fans).T, strict=True)),
                }
                parts.append(pd.DataFrame(columns).assign(model=name, symbol=prices.symbol, horizon=horizon))
    return pd.concat(parts, ignore_index=True)


def scores(rows: pd.DataFrame) -> dict[str, str]:
    sums = rows.groupby(["month", "symbol"])[["loss", "garch", "error", "move"]].sum().unstack(fill_value=0)
    months = np.random.default_rng(0).multinomial(len(sums), np.full(len(sums), 1 / len(sums)), DRAWS)
    with np.errstate(invalid="ignore"):
        draws = np.log((months @ sums["loss"].to_numpy()) / (months @ sums["garch"].to_numpy()))
    low, high = np.exp(np.quantile(np.nanmean(draws, axis=1), [0.025, 0.975]))
    ratios, errors = sums["loss"].sum() / sums["garch"].sum(), sums["error"].sum() / sums["move"].sum()
    held = rows["below 0.95"] & ~rows["below 0.05"]
    calm, _, wild = held.groupby(pd.qcut(rows["unrest"], 3, labels=False)).mean()
    return {
        "Symbols": str(len(ratios)),
        "Loss ÷ GARCH": f"{np.exp(np.log(ratios).mean()):.3f} ({low:.3f} to {high:.3f})",
        "Symbols won": f"{(ratios < 1).mean():.0%}",
        "90% band (calm, wild)": f"{held.mean():.1%} ({calm:.1%}, {wild:.1%})",
        "Past 1%, 99%": f"{rows['below 0.01'].mean():.2%}, {1 - rows['below 0.99'].mean():.2%}",
        "Median ÷ last price": f"{np.exp(np.log(errors).mean()):.3f}",
    }


def table(rows: pd.DataFrame) -> pd.DataFrame:
    groups = rows.groupby(["model", "horizon"], sort=False)
    return pd.DataFrame({key: scores(group) for key, group in groups}).T.rename_axis(["Prices", "Days"])


def calibration(rows: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.add_subplot(xlabel="Quantile level (%)", ylabel="Outcomes below it − level (points)")
    axes.axhline(0, color="0.6", linewidth=1)
    for (horizon, shares), marker in zip(
        rows.groupby("horizon")[BELOW].mean().iterrows(), "os^", strict=True
    ):
        axes.plot(100 * LEVELS, 100 * (shares - LEVELS), marker=marker, label=f"{horizon}-day")
    axes.set_ylim(-5, 5)
    axes.legend(frameon=False, ncols=3)
    axes.spines[["top", "right"]].set_visible(False)
    return figure


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--plot", type=click.Path(path_type=Path), help="Save the calibration plot here.")
def main(folder: Path, plot: Path | None) -> None:
    stocks = library.open_file(folder / "us-stocks.parquet")
    rows = outcomes((stocks[name] for name in sorted(stocks)[::4]), {"us-stocks": hiding(), **POORER})
    full = rows[rows["model"] == "us-stocks"]
    others = [
        outcomes(library.open_file(folder / f"{name}.parquet").values(), {name: hiding()}) for name in PANELS
    ]
    print(table(pd.concat([full, *others])).reset_index().to_markdown(index=False), end="\n\n")
    print(table(rows)["Loss ÷ GARCH"].str[:5].unstack(sort=False).to_markdown(floatfmt=".3f"))
    if plot:
        calibration(full).savefig(plot, dpi=110)


if __name__ == "__main__":
    main()
