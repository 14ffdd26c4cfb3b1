"""How often the portfolio's ranges and value at risk held from 2020.

`python benchmarks/portfolio/portfolio_coverage.py PANEL_FOLDER [CASES]`. Each case is five symbols, weights
and a day, drawn at random. The pretrained model forecasts each holding; the site's TypeScript does the rest.
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tickercast import library
from tickercast.families import HORIZON
from tickercast.prices.prices import Prices
from tickercast.registry.predictors import open_predictor

START = pd.Timestamp("2020-01-01")
CASES = 2400
SYMBOLS_A_MARKET = 24
PAST_DAYS = 250
# The market of each holding, and how many of them are short.
KINDS = {
    "US stocks": (["us-stocks"] * 5, 0),
    "US stocks and ETFs": (["us-stocks"] * 2 + ["us-etfs"] * 3, 0),
    "US stocks, two short": (["us-stocks"] * 5, 2),
    "Europe": (["europe"] * 5, 0),
    "Hong Kong": (["hong-kong"] * 5, 0),
    "Across exchanges": (["us-stocks", "us-etfs", "europe", "hong-kong", "crypto-fx"], 0),
}
RUN = """
import { readFileSync } from "node:fs";
import { build } from "vite";
const [outDir, input] = process.argv.slice(1);
const lib = { entry: "benchmarks/portfolio/outcomes.ts", formats: ["es"], fileName: () => "outcomes.mjs" };
await build({ configFile: "vitest.config.ts", logLevel: "error", build: { lib, outDir } });
const { outcomes } = await import(`file://${outDir}/outcomes.mjs`);
console.log(JSON.stringify(outcomes(JSON.parse(readFileSync(input, "utf8")))));
"""

Case = dict[str, Any]


def days_of(dates: pd.DatetimeIndex) -> list[int]:
    return [int(day) for day in dates.to_numpy("datetime64[D]").astype(int)]


def some_symbols(file: Path, random: np.random.Generator) -> list[Prices]:
    panel = pd.read_parquet(file)
    chosen = random.permutation(sorted(set(panel["symbol"])))[:SYMBOLS_A_MARKET]
    return [library.load(panel[panel["symbol"] == symbol]) for symbol in chosen]


def draw_case(kind: str, markets: dict[str, list[Prices]], random: np.random.Generator) -> Case:
    """Five symbols with a year of common days behind the origin, and the longest horizon after it."""
    names, shorts = KINDS[kind]
    while True:
        held = [markets[name][random.integers(len(markets[name]))] for name in names]
        common = reduce(np.intersect1d, (prices.dates.to_numpy() for prices in held))[PAST_DAYS:-HORIZON]
        origins = common[common >= START]
        if len(origins) and len({prices.symbol for prices in held}) == len(held):
            break
    values = random.dirichlet(np.full(len(held), 3.0)) * np.where(np.arange(len(held)) < shorts, -1, 1)
    positions = [
        {"symbol": prices.symbol, "value": value} for prices, value in zip(held, values, strict=True)
    ]
    return {"kind": kind, "day": days_of(pd.DatetimeIndex([random.choice(origins)]))[0], "held": positions}


def add_forecasts(cases: list[Case], everything: list[Prices]) -> None:
    wanted = defaultdict(list)
    for case in sorted(cases, key=lambda case: case["day"]):
        for position in case["held"]:
            wanted[position["symbol"]].append((case["day"], position))
    model = open_predictor("pretrained", everything[0])
    if model.cutoff is None or model.cutoff >= START:
        raise SystemExit(
            f"The pretrained model has seen prices up to {model.cutoff}, so this is no fair test."
        )
    for prices in everything:
        if own := wanted[prices.symbol]:
            origins = np.searchsorted(days_of(prices.dates), [day for day, _ in own])
            for (_, position), quantiles in zip(own, model.predict(prices, origins).quantiles, strict=True):
                position["quantiles"] = quantiles.ravel().tolist()


def outcomes_of(cases: list[Case], everything: list[Prices]) -> pd.DataFrame:
    histories = {
        prices.symbol: {
            "calendar": prices.calendar,
            "days": days_of(prices.dates),
            "adjClose": prices.bars["adj_close"].tolist(),
        }
        for prices in everything
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "cases.json")
        file.write_text(json.dumps({"histories": histories, "cases": cases}), encoding="utf-8")
        command = ["node", "--input-type=module", "-e", RUN, str(Path(folder, "built")), str(file)]
        found = pd.DataFrame(json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2])))
    return found.assign(kind=[cases[index]["kind"] for index in found["case"]])


def coverage(outcomes: pd.DataFrame) -> dict[str, str]:
    """Each share, and in brackets the same for one holding alone, which no copula touches."""
    chances = outcomes[["chance", "chance_alone"]]
    held = {f"{band}% range": (chances - 0.5).abs() <= band / 200 for band in (50, 80, 90)}
    past = {f"Past {level}% VaR": chances < 1 - level / 100 for level in (95, 99)}
    shares = {name: "{:.1%} ({:.1%})".format(*hits.mean()) for name, hits in (held | past).items()}
    return shares | {"Loss ÷ ES": f"{outcomes['over_shortfall'][past['Past 95% VaR']['chance']].mean():.2f}"}


def main(panel: Path, count: int) -> None:
    random = np.random.default_rng(0)
    names = sorted({name for names, _ in KINDS.values() for name in names})
    markets = {name: some_symbols(panel / f"{name}.parquet", random) for name in names}
    everything = [prices for market in markets.values() for prices in market]
    cases = [draw_case(kind, markets, random) for kind in KINDS for _ in range(count // len(KINDS))]
    add_forecasts(cases, everything)
    outcomes = outcomes_of(cases, everything)
    print(f"{len(cases):,} portfolios of {len(everything)} symbols")
    for label, column in (("Days ahead", "horizon"), ("Portfolio (all horizons)", "kind")):
        table = [{label: key} | coverage(group) for key, group in outcomes.groupby(column, sort=False)]
        print(f"\n{pd.DataFrame(table).to_markdown(index=False, disable_numparse=True)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else CASES)
