"""The record of touch odds and trade sums: `python benchmarks/touches.py PANEL.parquet`.

It scores every fourth symbol, on every fifth day from 2020. Intervals are 95%, from drawing whole quarters
again for all symbols at once, since symbols move together and outcomes overlap.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from tickercast import library
from tickercast.api.extras import model_loader
from tickercast.forecasts.daily_quantiles import daily_quantiles
from tickercast.forecasts.entries import first_touch_after
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.options import expected_move
from tickercast.forecasts.touches import first_touch, touch_odds
from tickercast.judge.touches import extremes_after, touch_scores, touches_of
from tickercast.prices.options import ReadOptions
from tickercast.support.arrays import Bools, Floats, Ints

HORIZONS, STEP, LEAST_HISTORY, DRAWS = (5, 20, 60), 5, 250, 1000
TRADES = np.array([[-0.5, 1], [-1, 1], [-1, 2], [0.5, -1], [1, -1], [1, -2]])
"""Stops and targets, in expected moves: three longs and three shorts."""
ENTRIES = np.array([[0.5, -0.25, 1.5], [-0.5, -1.25, 0.5], [-0.5, 0.25, -1.5], [0.5, 1.25, -0.5]])
"""Entries, stops and targets: buy a breakout, buy a dip, short a breakdown and short a rally."""
OUTCOMES = ("Stop first", "Target first", "Neither")


def first_day(touches: Bools) -> Ints:
    return np.where(touches.any(axis=-1), touches.argmax(axis=-1), touches.shape[-1])


def trades(forecast: Forecast, horizon: int) -> Iterator[tuple[str, Floats]]:
    """Each trade's sums, stated and actual, of `OUTCOMES` and then of the loss over that at the stop.

    A day that touches both prices counts half for each.
    """
    prices, origins, daily = forecast.prices, forecast.origins, daily_quantiles(forecast, horizon)
    lows, highs = extremes_after(prices, origins, daily)
    to_opens = np.nan_to_num(np.log(prices.bars["open"] / prices.bars["close"]).to_numpy())
    log_opens, moves = prices.log_closes + to_opens, expected_move(daily.quantiles[:, -1])
    for trade in TRADES:
        side, (stops, targets) = np.sign(trade[0]), np.outer(trade, moves)
        against, along = (lows, highs) if side < 0 else (highs, lows)
        stopped = first_day(side * (against - stops[:, None]) >= 0)
        won = first_day(side * (along - targets[:, None]) <= 0)
        neither = np.minimum(stopped, won) == horizon
        stop_first = ~neither * (1 + np.sign(won - stopped)) / 2
        rows = origins + 1 + np.minimum(stopped, horizon - 1)
        fills = side * np.maximum(side * (log_opens[rows] - prices.log_closes[origins]), side * stops)
        said = first_touch(daily, daily.closes * np.exp(stops), daily.closes * np.exp(targets))
        losses = np.array([said.fills / daily.closes - 1, np.expm1(fills)]) / np.expm1(stops)
        pairs = [(said.stop, stop_first), (said.target, ~neither - stop_first), (said.neither, neither)]
        yield f"{trade[0]:+g}, {trade[1]:+g}", np.sum([*pairs, stop_first * losses], axis=-1)


def entered_trades(forecast: Forecast, horizon: int) -> Iterator[tuple[str, Floats]]:
    """The same sums for trades that wait for an entry, over those that opened, and then the entries'.

    On the day of the entry, a price on the side that it came from counts only if the day closes past it.
    """
    prices, origins, daily = forecast.prices, forecast.origins, daily_quantiles(forecast, horizon)
    lows, highs = extremes_after(prices, origins, daily)
    rows, days = origins[:, None] + 1 + np.arange(horizon), np.arange(horizon)
    closes = prices.log_closes[rows] - prices.log_closes[origins, None]
    opens = closes + np.nan_to_num(np.log(prices.bars["open"] / prices.bars["close"]).to_numpy())[rows]
    moves, each = expected_move(daily.quantiles[:, -1]), np.arange(len(origins))
    for trade in ENTRIES:
        entries, stops, targets = barriers = np.outer(trade, moves)
        way, side = np.sign(trade[0]), np.sign(trade[1] - trade[0])
        opened = first_day(way * ((highs if way > 0 else lows) - entries[:, None]) >= 0)
        fills = way * np.maximum(way * opens[each, np.minimum(opened, horizon - 1)], way * entries)
        is_entry_day = (days == opened[:, None]) & (fills == entries)[:, None]
        stopped, won = (
            first_day(
                (days >= opened[:, None])
                & (to * (np.where(is_entry_day & (to != way), closes, highs if to > 0 else lows) - at) >= 0)
            )
            for to, at in ((side, stops[:, None]), (-side, targets[:, None]))
        )
        is_open, decided = opened < horizon, np.minimum(stopped, won) < horizon
        stop_first = decided * (1 + np.sign(won - stopped)) / 2
        gap_opens = np.where(stopped == opened, fills, opens[each, np.minimum(stopped, horizon - 1)])
        exits = side * np.maximum(side * gap_opens, side * stops)
        levels = daily.closes * np.exp(barriers)
        said = first_touch_after(daily, *levels)
        losses = [said.fills - levels[0], daily.closes * (np.exp(exits) - np.exp(fills))]
        pairs = [(said.stop, stop_first), (said.target, decided - stop_first), (said.neither, ~decided)]
        sums = np.sum(is_open * np.array([*pairs, stop_first * losses / (levels[1] - levels[0])]), axis=-1)
        reached = [touch_odds(daily, levels[0]).sum(), is_open.sum()]
        yield "{:+g}, {:+g}, {:+g}".format(*trade), np.vstack([sums, reached, [len(origins)] * 2])


def trade_row(totals: Floats) -> dict[str, str]:
    odds, losses = totals[:-1] / totals[:-1].sum(axis=0), totals[-1] / totals[0, 1]
    cells = {name: "{:.1%}, {:.1%}".format(*pair) for name, pair in zip(OUTCOMES, odds, strict=True)}
    return cells | {"Loss ÷ the stop's": "{:.3f}, {:.3f}".format(*losses)}


def touch_row(parts: list[dict[str, Floats]], briers: pd.DataFrame) -> dict[str, str]:
    scores = touch_scores({name: sum(part[name] for part in parts) for name in parts[0]})
    own, calculator = briers.groupby(level=0).sum().to_numpy().T
    quarters = np.random.default_rng(0).multinomial(len(own), np.full(len(own), 1 / len(own)), DRAWS)
    low, high = np.quantile((quarters @ own) / (quarters @ calculator), [0.025, 0.975])
    cells = {
        f"Near {near}%": f"{band['said']:.1%}, {band['touched']:.1%}"
        for near, band in scores["calibration"].items()
    }
    return cells | {
        "Calculator near 10%": "{said:.1%}, {touched:.1%}".format(**scores["calculator_calibration"]["10"]),
        "Brier ÷ calculator's": f"{scores['vs_calculator']:.3f} ({low:.3f} to {high:.3f})",
    }


def show(title: str, rows: dict[Any, dict[str, str]], names: list[str]) -> None:
    table = pd.DataFrame(rows).T.rename_axis(names).reset_index()
    print(f"{title}\n\n{table.to_markdown(index=False)}\n")


@click.command(help=__doc__)
@click.argument("panel", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--model", default="pretrained")
@click.option("--from", "start", default="2020-01-01", help="The first origin.")
@click.option("--to", "end", default="2100-01-01", help="The last outcome.")
@click.option("--every", default=4, help="Take every so-manyth symbol.")
@click.option("--earnings", help="A file of report dates. Only the symbols in it are scored.")
@click.option("--closes-only", is_flag=True, help="Hide opens, highs and lows.")
def main(
    panel: Path, model: str, start: str, end: str, every: int, earnings: str | None, closes_only: bool
) -> None:
    symbols, _ = library.open_inputs(panel, (), ReadOptions.of({"earnings": earnings}))
    sums: dict[int, list[dict[str, Floats]]] = defaultdict(list)
    briers: dict[int, list[pd.DataFrame]] = defaultdict(list)
    traded: dict[tuple[int, str], Floats] = defaultdict(lambda: np.zeros((len(OUTCOMES) + 1, 2)))
    entered: dict[tuple[int, str], Floats] = defaultdict(lambda: np.zeros((len(OUTCOMES) + 3, 2)))
    for name in sorted(symbols)[::every]:
        prices = symbols[name]
        prices = prices.head(prices.rows_up_to(end))
        if closes_only:
            prices = replace(prices, bars=prices.bars.assign(open=np.nan, high=np.nan, low=np.nan))
        first = max(int(prices.dates.searchsorted(start)), LEAST_HISTORY)
        origins = np.arange(first, len(prices) - max(HORIZONS), STEP)
        if not len(origins) or (earnings and not prices.security.earnings):
            continue
        forecast = model_loader(()).load(model, name, range(1, max(HORIZONS) + 1)).predict(prices, origins)
        for horizon in (horizon for horizon in HORIZONS if horizon <= forecast.days):
            touches = touches_of(forecast, horizon)
            sums[horizon].append(touches.sums())
            briers[horizon].append(pd.DataFrame(touches.briers.T, prices.dates[origins].to_period("Q")))
            for trade, totals in trades(forecast, horizon):
                traded[horizon, "All"] += totals
                traded[horizon, trade] += totals
            for trade, totals in entered_trades(forecast, horizon):
                entered[horizon, "All"] += totals
                entered[horizon, trade] += totals

    rows = {days: touch_row(parts, pd.concat(briers[days])) for days, parts in sums.items()}
    show(f"Touches of {len(sums[HORIZONS[0]])} symbols: stated, actual", rows, ["Days"])
    by_trade = {trade: trade_row(totals) for trade, totals in traded.items()}
    show("Trades: stated, actual", by_trade, ["Days", "Stop, target"])
    by_entry = {
        trade: {"Entry reached": "{:.1%}, {:.1%}".format(*totals[-2] / totals[-1])} | trade_row(totals[:-2])
        for trade, totals in entered.items()
    }
    show("Trades with an entry: stated, actual", by_entry, ["Days", "Entry, stop, target"])


if __name__ == "__main__":
    main()
