"""The pretrained model's card: `python benchmarks/pretrained.py PANEL_FOLDER EARNINGS_FILE [ODD_FILE...]`.

It scores every third day that the model did not see: every fourth US stock, with and without report dates
and with each input taken away; the other panels; and odd assets, real and simulated. Intervals are 95%, from
drawing whole months again for all symbols at once, since symbols move together.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import click
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tickercast import library, registry
from tickercast.forecasts.contract import BIG_DAY, LEVELS, MEDIAN
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.judge.baselines import drift, walk
from tickercast.judge.constants import BIG_MOVE
from tickercast.judge.garch import garch
from tickercast.judge.losses import pinball
from tickercast.judge.track_record import first_unseen_row
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Prices
from tickercast.registry.predictors import open_version
from tickercast.support.arrays import Ints
from tickercast.training.simulating import KINDS, simulate

STEP, LEAST_HISTORY, LEAST_ODD_HISTORY, DRAWS, SIMULATED = 3, 500, 250, 1000, 40
NEAR, FAR = (1, 5, 20), (60, 120, 250)
LARGE_FALL = 0.2
PANELS = ("us-etfs", "hong-kong", "europe", "crypto-fx")
ODD_FUNDS = ("SGOV", "SH", "SQQQ")
BELOW = [f"below {level:g}" for level in LEVELS]

View = Callable[[Predictor, Prices, Ints], Forecast]
"""Forecasts from some part of what is known."""


def everything(model: Predictor, prices: Prices, origins: Ints) -> Forecast:
    return model.predict(prices, origins)


def without(*columns: str) -> View:
    """No report dates, and none of these columns."""

    def view(model: Predictor, prices: Prices, origins: Ints) -> Forecast:
        bars = prices.bars.assign(**dict.fromkeys(columns, np.nan))
        return model.predict(replace(prices, bars=bars).with_security(earnings=()), origins)

    return view


def next_date_only(model: Predictor, prices: Prices, origins: Ints) -> Forecast:
    following = np.searchsorted(
        [report.last for report in prices.security.earnings], prices.dates[origins].strftime("%Y-%m-%d")
    )
    parts = [
        model.predict(
            prices.with_security(earnings=prices.security.earnings[one : one + 1]), origins[following == one]
        )
        for one in np.unique(following)
    ]
    return Forecast.joined(parts)


def from_the_last(rows: int) -> View:
    """The file starts anew for each ten origins, so they have from `rows` rows to 27 more."""

    def view(model: Predictor, prices: Prices, origins: Ints) -> Forecast:
        parts = []
        for some in np.split(origins, range(10, len(origins), 10)):
            first = some[0] + 1 - rows
            short = replace(prices, bars=prices.bars.iloc[first : some[-1] + 1]).with_security(earnings=())
            parts.append(model.predict(short, some - first))
        return Forecast.joined(parts)

    return view


NO_DATES = "No dates"
DATED = {"Past dates and the next": everything, "The next date alone": next_date_only}
POORER = {
    "No volume": without("volume"),
    "No high and low": without("high", "low"),
    "Closes only": without("open", "high", "low", "volume"),
    "About 250 rows": from_the_last(235),
    "30 to 57 rows": from_the_last(30),
}


def unseen(model: Predictor, prices: Prices) -> Ints:
    return np.arange(max(first_unseen_row(prices, [model.cutoff]), LEAST_HISTORY), len(prices) - 1, STEP)


def outcomes(
    model: Predictor, prices: Prices, origins: Ints, views: dict[str, View], with_garch: bool = True
) -> Iterator[pd.DataFrame]:
    """A row per view, origin and horizon."""
    if not len(origins):
        return
    closes, horizons = prices.log_closes, np.array([*NEAR, *FAR])
    returns = pd.Series(closes).diff()
    unrest = (returns.rolling(20).std() / returns.rolling(250).std()).to_numpy()
    reports = prices.dates.searchsorted([report.first for report in prices.security.earnings])
    baselines = {"walk": walk(closes, origins, NEAR + FAR), "drift": drift(closes, origins, NEAR + FAR)}
    if with_garch:
        baselines["garch"] = garch(closes, origins, NEAR)
    for name, view in views.items():
        quantiles = view(model, prices, origins).quantiles_at(horizons)
        others = baselines | {"centred": baselines["walk"] + quantiles[:, :, MEDIAN, None]}
        for place, horizon in enumerate(horizons):
            rows = origins[origins + horizon < len(prices)]
            moves, fans = closes[rows + horizon] - closes[rows], quantiles[: len(rows), place]
            columns = {
                "month": prices.dates[rows].to_period("M"),
                "loss": pinball(fans, moves),
                **{
                    key: pinball(q[: len(rows), place], moves)
                    for key, q in others.items()
                    if place < q.shape[1]
                },
                "error": np.abs(moves - fans[:, MEDIAN]),
                "move": np.abs(moves),
                "rose": moves > 0,
                "odds of a rise": [1 - np.interp(0, fan, LEVELS) for fan in fans]
                if not with_garch
                else np.nan,
                "unrest": unrest[rows],
                "at a report": np.isin(rows + 1, reports) | np.isin(rows, reports),
                "held": (moves >= fans[:, LEVELS == 0.05][:, 0]) & (moves <= fans[:, LEVELS == 0.95][:, 0]),
                **dict(zip(BELOW, (moves[:, None] < fans).T, strict=True)),
            }
            yield pd.DataFrame(columns).assign(view=name, symbol=prices.symbol, horizon=horizon)


def panel_outcomes(model: Predictor, symbols: Iterable[Prices], views: dict[str, View]) -> pd.DataFrame:
    parts = (
        outcomes(model, prices, unseen(model, prices), views | (DATED if prices.security.earnings else {}))
        for prices in symbols
    )
    return pd.concat([rows for part in parts for rows in part], ignore_index=True)


def odd_outcomes(model: Predictor, real: list[Prices], sources: list[Prices]) -> pd.DataFrame:
    """The simulated ones are of the kinds that the model trained on, but from later days and a new seed."""
    cases = [(prices.symbol, prices, first_unseen_row(prices, [model.cutoff])) for prices in real]
    later = [replace(prices, bars=prices.bars[model.cutoff :]) for prices in sources]
    for kind in KINDS:
        made = islice(simulate(kind, later, np.random.default_rng(1)), SIMULATED)
        cases += [
            (f"Simulated: {kind.make.__name__}", replace(one.prices, symbol=str(number)), one.first_origin)
            for number, one in enumerate(made)
        ]
    parts: list[pd.DataFrame] = []
    for name, prices, first in cases:
        origins = np.arange(max(first, LEAST_ODD_HISTORY), len(prices) - 1, STEP)
        parts += outcomes(model, prices, origins, {name: everything}, with_garch=False)
    return pd.concat(parts).query("horizon == 20")


def ratios(rows: pd.DataFrame, baseline: str, loss: str = "loss") -> pd.Series:
    sums = rows.groupby("symbol")[[loss, baseline]].sum()
    return (sums[loss] / sums[baseline])[sums[baseline] > 0]


def ratio(rows: pd.DataFrame, baseline: str, loss: str = "loss") -> str:
    """The geometric mean over symbols."""
    return f"{np.exp(np.log(ratios(rows, baseline, loss)).mean()):.3f}"


def with_interval(rows: pd.DataFrame, baseline: str) -> str:
    sums = rows.groupby(["month", "symbol"])[["loss", baseline]].sum().unstack(fill_value=0)
    months = np.random.default_rng(0).multinomial(len(sums), np.full(len(sums), 1 / len(sums)), DRAWS)
    with np.errstate(invalid="ignore"):
        draws = np.log((months @ sums["loss"].to_numpy()) / (months @ sums[baseline].to_numpy()))
    low, high = np.exp(np.quantile(np.nanmean(draws, axis=1), [0.025, 0.975]))
    return f"{ratio(rows, baseline)} ({low:.3f} to {high:.3f})"


def near_scores(rows: pd.DataFrame) -> dict[str, str]:
    calm, _, wild = rows["held"].groupby(pd.qcut(rows["unrest"], 3, labels=False)).mean()
    return {
        "Symbols": str(rows["symbol"].nunique()),
        "Loss ÷ GARCH": with_interval(rows, "garch"),
        "Symbols won": f"{(ratios(rows, 'garch') < 1).mean():.0%}",
        "90% band (calm, wild)": f"{rows['held'].mean():.1%} ({calm:.1%}, {wild:.1%})",
        "Past 1%, 99%": f"{rows['below 0.01'].mean():.2%}, {1 - rows['below 0.99'].mean():.2%}",
        "Median ÷ last price": ratio(rows, "move", "error"),
    }


def view_scores(rows: pd.DataFrame) -> dict[str, str]:
    tomorrow = rows[(rows["horizon"] == 1) & rows["at a report"]]
    losses = {f"Day {day}": ratio(rows[rows["horizon"] == day], "garch") for day in NEAR}
    return losses | {"90% band at a report": f"{tomorrow['held'].mean():.1%}"}


def far_scores(rows: pd.DataFrame) -> dict[str, str]:
    return {"Loss ÷ centred walk": ratio(rows, "centred"), "90% band": f"{rows['held'].mean():.1%}"}


def odd_scores(rows: pd.DataFrame) -> dict[str, str]:
    return {
        "90% band": f"{rows['held'].mean():.0%}",
        "Loss ÷ walk": ratio(rows, "walk"),
        "Loss ÷ drift": ratio(rows, "drift"),
        "Odds of a rise, and rose": f"{rows['odds of a rise'].mean():.0%}, {rows['rose'].mean():.0%}",
    }


def big_days(model: Predictor, symbols: list[Prices]) -> str:
    """With no dates: how often each of the next 20 days beat an ordinary day's sigma by `BIG_MOVE` times."""
    called, came = [], []
    for prices in symbols:
        origins = unseen(model, prices.head(len(prices) - 20))
        forecast = without()(model, prices, origins)
        assert forecast.multipliers is not None
        assert forecast.sigmas is not None
        moves = np.abs(np.diff(prices.log_closes))[origins[:, None] + np.arange(20)]
        called.append(forecast.multipliers[:, :20] >= BIG_DAY)
        came.append(moves > BIG_MOVE * (forecast.sigmas / forecast.multipliers)[:, :20])
    is_called, is_big = np.concatenate(called), np.concatenate(came)
    return (
        f"With no dates, {is_called.mean():.1%} of days were called big. {is_big[is_called].mean():.0%} of "
        f"those were, against {is_big[~is_called].mean():.1%} of the others."
    )


def after_falls(model: Predictor, symbols: Iterable[Prices]) -> str:
    """How often the 80% band held from the close of a day with a large fall."""
    held, (low, high) = [], LEVELS.searchsorted([0.1, 0.9])
    for prices in symbols:
        closes, first = prices.log_closes, max(first_unseen_row(prices, [model.cutoff]), LEAST_ODD_HISTORY)
        rows = np.arange(first, len(prices) - max(NEAR))
        if len(origins := rows[closes[rows] - closes[rows - 1] < np.log(1 - LARGE_FALL)]):
            fans = model.predict(prices, origins).quantiles_at(np.array(NEAR))
            moves = closes[origins[:, None] + NEAR] - closes[origins, None]
            held += list((fans[..., low] <= moves) & (moves <= fans[..., high]))
    shares = " / ".join(f"{share:.0%}" for share in np.mean(held, axis=0))
    return f"After {len(held)} falls of over {LARGE_FALL:.0%} in a day, the 80% band held {shares}."


def show(rows: pd.DataFrame, keys: list[str], scores: Callable[[pd.DataFrame], dict[str, str]]) -> None:
    table = [dict(zip(keys, key, strict=True)) | scores(part) for key, part in rows.groupby(keys, sort=False)]
    print(pd.DataFrame(table).to_markdown(index=False, disable_numparse=True), end="\n\n", flush=True)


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
@click.argument("earnings", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("odd_files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--model", "name", default="pretrained@0", help="Another model, such as an earlier fold's.")
@click.option("--as-of", help="The last day to score, to keep a fold from later years.")
@click.option("--plot", type=click.Path(path_type=Path), help="Save the calibration plot here.")
def main(
    folder: Path, earnings: Path, odd_files: tuple[Path, ...], name: str, as_of: str | None, plot: Path | None
) -> None:
    model, options = open_version(registry.find(name)), ReadOptions(as_of=as_of)
    every_stock = library.open_inputs(folder / "us-stocks.parquet", (), replace(options, earnings=earnings))[
        0
    ]
    stocks = [every_stock[symbol] for symbol in sorted(every_stock)[::4]]
    panels = {panel: library.open_inputs(folder / f"{panel}.parquet", (), options)[0] for panel in PANELS}

    views = panel_outcomes(model, stocks, {NO_DATES: without(), **POORER})
    others = [
        panel_outcomes(model, symbols.values(), {panel: everything}) for panel, symbols in panels.items()
    ]
    plain = pd.concat([views[views["view"] == NO_DATES].assign(view="us-stocks"), *others], ignore_index=True)
    is_near, dated = (
        plain["horizon"].isin(NEAR),
        [prices.symbol for prices in stocks if prices.security.earnings],
    )
    show(plain[is_near], ["view", "horizon"], near_scores)
    show(views[views["symbol"].isin(dated) & ~views["view"].isin(POORER)], ["view"], view_scores)
    print(big_days(model, stocks), after_falls(model, every_stock.values()), sep="\n", end="\n\n")
    show(plain[~is_near], ["view", "horizon"], far_scores)
    show(views[~views["view"].isin(DATED)], ["view"], view_scores)
    odd = [panels["us-etfs"][symbol] for symbol in ODD_FUNDS if symbol in panels["us-etfs"]]
    odd += [prices for file in odd_files for prices in library.open_files([file]).values()]
    show(odd_outcomes(model, odd, [*stocks, *panels["us-etfs"].values()]), ["view"], odd_scores)
    if plot:
        calibration(plain[is_near & (plain["view"] == "us-stocks")]).savefig(plot, dpi=110)


if __name__ == "__main__":
    main()
