"""How the portfolio's ranges and losses have held: `python benchmarks/portfolio/portfolio_coverage.py PANEL`.

Each case is some symbols and weights drawn at random, and a day. The standard model forecasts each holding,
and the site's TypeScript does the rest. Days are scored from 2020; `--choose` tries settings on earlier ones.
"""

import hashlib
import json
import logging
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from tickercast import library, registry
from tickercast.prices.calendars import day_numbers
from tickercast.prices.prices import Prices
from tickercast.registry.predictors import ModelLoader

FIRST, SPLIT, LAST = map(pd.Timestamp, ("2006-01-01", "2020-01-01", "2030-01-01"))
AFTER_CRASH = pd.Timestamp("2020-03-24")
HORIZONS = [1, 5, 20, 60]
FORECAST_DAYS = [1, 5, 7, 20, 29, 60, 87]
"""The horizons, and the days that a coin lives through in each."""
SIZES = (5, 30)
SYMBOLS_A_MARKET = 48
PAST_DAYS = 500
FALL = 0.1
RATE, MARKET = "GBPUSD=X", "^GSPC"
CHOOSING_DRAWS = 2000
HERE = Path(__file__).parent

Case = dict[str, Any]


@dataclass(frozen=True)
class Kind:
    markets: tuple[str, ...]
    """Those of the holdings, in turn."""
    short_share: float = 0
    currency: str | None = None


KINDS = {
    "US stocks": Kind(("us-stocks",)),
    "US stocks and ETFs": Kind(("us-etfs", "us-stocks")),
    "US stocks, 40% short": Kind(("us-stocks",), short_share=0.4),
    "US stocks, in pounds": Kind(("us-stocks",), currency=RATE),
    "Europe": Kind(("europe",)),
    "Hong Kong": Kind(("hong-kong",)),
    "Across exchanges": Kind(("us-stocks", "us-etfs", "europe", "hong-kong")),
}


def symbols_of(file: Path, chosen: list[str] | None = None) -> list[Prices]:
    panel = pd.read_parquet(file)
    names = chosen or np.random.default_rng(0).permutation(sorted(set(panel["symbol"])))[:SYMBOLS_A_MARKET]
    return [library.load(panel[panel["symbol"] == symbol]) for symbol in names]


def history_of(prices: Prices, power: int = 1) -> dict[str, Any]:
    closes = prices.bars["adj_close"] ** power
    return {
        "calendar": prices.security.exchange,
        "days": day_numbers(prices.dates).tolist(),
        "adjClose": closes.tolist(),
    }


def draw_case(kind: Kind, size: int, day: int, pools: dict[str, dict[str, Any]], seed: int) -> Case | None:
    """Symbols with 500 days behind the origin and the longest horizon after it, if there are enough."""
    random = np.random.default_rng(seed)
    held: dict[str, Any] = {}
    for turn, market in enumerate(kind.markets):
        rows = {symbol: np.searchsorted(days, day) for symbol, days in pools[market].items()}
        fit = [s for s, row in rows.items() if PAST_DAYS <= row < len(pools[market][s]) - 2 * max(HORIZONS)]
        count = len(range(turn, size, len(kind.markets)))
        if len(fit) < count:
            return None
        held |= {str(symbol): pools[market][symbol] for symbol in random.choice(fit, count, replace=False)}
    common = reduce(lambda days, others: days[np.isin(days, others)], held.values())
    row = np.searchsorted(common, day)
    if not PAST_DAYS // 2 <= row < len(common) - max(HORIZONS):
        return None
    values = random.dirichlet(np.full(size, 3.0)) * np.where(np.arange(size) < kind.short_share * size, -1, 1)
    positions = [{"symbol": symbol, "value": value} for symbol, value in zip(held, values, strict=True)]
    return {"day": int(common[row]), "currency": kind.currency, "held": positions}


def add_forecasts(cases: list[Case], everything: list[Prices]) -> list[int]:
    """Give each holding its quantiles, and return the days that they are for."""
    wanted = defaultdict(list)
    for case in sorted(cases, key=lambda case: case["day"]):
        for position in case["held"]:
            wanted[position["symbol"]].append((case["day"], position))
    model = ModelLoader().load("pretrained", everything[0].symbol)
    if model.cutoff is None or model.cutoff >= SPLIT:
        raise SystemExit(f"The model has seen prices up to {model.cutoff}, so this is no fair test.")
    for prices in everything:
        if own := wanted[prices.symbol]:
            rows = np.searchsorted(day_numbers(prices.dates), [day for day, _ in own])
            origins, places = np.unique(rows, return_inverse=True)
            forecast = model.predict(prices, origins)
            days = [day for day in FORECAST_DAYS if day <= forecast.days]
            quantiles = forecast.quantiles_at(np.array(days)).astype(float).round(6)
            for (_, position), place in zip(own, places, strict=True):
                position["quantiles"] = quantiles[place].ravel().tolist()
    return days


def prepare(panel: Path, count: int, start: pd.Timestamp, end: pd.Timestamp) -> dict[str, Any]:
    """`count` cases of each size at most, spread evenly over the days and taking the kinds in turn."""
    names = sorted({market for kind in KINDS.values() for market in kind.markets})
    markets = {name: symbols_of(panel / f"{name}.parquet") for name in names}
    everything = [prices for market in markets.values() for prices in market]
    pools = {name: {one.symbol: day_numbers(one.dates) for one in own} for name, own in markets.items()}
    last = min(end - pd.offsets.BDay(max(HORIZONS)), max(prices.dates[-1] for prices in everything))
    days = day_numbers(pd.date_range(start, last, periods=count).normalize())
    cases = []
    for size in SIZES:
        for turn, day in enumerate(days):
            name = list(KINDS)[turn % len(KINDS)]
            if case := draw_case(KINDS[name], size, day, pools, seed=size * count + turn):
                cases.append(case | {"kind": name, "size": size})
    histories = {prices.symbol: history_of(prices) for prices in everything}
    histories[RATE] = history_of(symbols_of(panel / "crypto-fx.parquet", [RATE])[0], power=-1)
    histories[MARKET] = history_of(symbols_of(panel / "indices.parquet", [MARKET])[0])
    return {"forecastDays": add_forecasts(cases, everything), "cases": cases, "histories": histories}


def cached(cache: Path, *arguments: Any) -> dict[str, Any]:
    """What `prepare` gives, kept for as long as the model and this file stay the same."""
    card = registry.find("pretrained", "").card
    key = hashlib.sha256(f"{arguments} {card}".encode() + Path(__file__).read_bytes()).hexdigest()
    file = cache / f"portfolio-{key[:16]}.json"
    if not file.exists():
        file.write_text(json.dumps(prepare(*arguments)), encoding="utf-8")
    prepared: dict[str, Any] = json.loads(file.read_bytes())
    return prepared


def in_typescript(script: str, given: dict[str, Any]) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "input.json")
        file.write_text(json.dumps(given), encoding="utf-8")
        command = ["node", str(HERE / "run.js"), str(HERE / script), str(file)]
        return pd.DataFrame(json.loads(subprocess.check_output(command, cwd=HERE.parents[1])))


def coverage(outcomes: pd.DataFrame) -> dict[str, str]:
    chances, losses = outcomes["chance"], outcomes[["pinball", "historical", "scaled"]].sum()
    held = {f"{band}% range": (chances - 0.5).abs() <= band / 200 for band in (50, 80, 90)}
    past = {f"Past {level}% VaR": chances < 1 - level / 100 for level in (95, 99)}
    return {name: f"{hits.mean():.1%}" for name, hits in (held | past).items()} | {
        "HS past 99%": f"{outcomes['historical_past_99'].mean():.1%}",
        "Loss ÷ ES": f"{outcomes['over_shortfall'][past['Past 95% VaR']].mean():.2f}",
        "Pinball ÷ HS": f"{losses['pinball'] / losses['historical']:.3f}",
        "÷ HS √t": f"{losses['pinball'] / losses['scaled']:.3f}",
    }


def show(table: pd.DataFrame) -> None:
    print(f"\n{table.to_markdown(index=False, disable_numparse=True)}")


def show_coverage(outcomes: pd.DataFrame, *by: str) -> None:
    rows = [dict(zip(by, key, strict=True)) | coverage(group) for key, group in outcomes.groupby(list(by))]
    show(pd.DataFrame(rows))


def show_falls(outcomes: pd.DataFrame, *by: str) -> None:
    scored = outcomes.dropna(subset="on_the_way").astype({"fell": float})
    odds = pd.cut(scored["on_the_way"], [0, 0.1, 0.2, 0.3, 1], include_lowest=True)
    groups = scored.groupby([*by, odds.rename(f"Down {FALL:.0%} within {HORIZONS[-1]} days")])
    table = groups.agg(cases=("fell", "size"), stated=("on_the_way", "mean"), happened=("fell", "mean"))
    show(table.round(3).reset_index())


def show_stand_ins(histories: dict[str, Any]) -> None:
    shares = {symbol: history for symbol, history in histories.items() if symbol != RATE}
    falls = in_typescript("standIns.ts", {"histories": shares, "market": MARKET})
    errors = falls[["stand_in", "market"]].sub(falls["real"], axis="index").abs().add_suffix("_error")
    show(falls.join(errors).groupby("crash").mean().round(3).reset_index())


@click.command(help=__doc__)
@click.argument("panel", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--cases", default=1400, help="Of each size.")
@click.option("--choose", multiple=True, help="""Settings to try before 2020, such as '{"steepness": 1}'.""")
@click.option("--cache", default=tempfile.gettempdir(), type=Path, help="Where the forecasts are kept.")
def main(panel: Path, cases: int, choose: tuple[str, ...], cache: Path) -> None:
    logging.disable(logging.WARNING)  # the cleaner's notes on each symbol
    prepared = cached(cache, panel, cases, *((FIRST, SPLIT) if choose else (SPLIT, LAST)))
    settings = [{"draws": CHOOSING_DRAWS} | json.loads(text) for text in choose] or [{}]
    given = prepared | {"horizons": HORIZONS, "settings": settings, "fall": FALL}
    about = pd.DataFrame(prepared["cases"])[["kind", "size", "day"]]
    outcomes = in_typescript("outcomes.ts", given).join(about, on="case")
    print(f"{len(about):,} portfolios of {len(prepared['histories']) - 2} symbols")
    if choose:
        outcomes["setting"] = [choose[index] for index in outcomes["setting"]]
        show_coverage(outcomes, "setting")
        show_coverage(outcomes, "horizon", "setting")
        show_falls(outcomes, "setting")
        return
    show_coverage(outcomes, "size", "horizon")
    show_coverage(outcomes, "kind")
    show_falls(outcomes)
    print(f"\nWithout the origins before {AFTER_CRASH:%F}, in or just before the crash of 2020:")
    show_falls(outcomes[outcomes["day"] >= day_numbers(pd.DatetimeIndex([AFTER_CRASH]))[0]])
    show_stand_ins(prepared["histories"])


if __name__ == "__main__":
    main()
