"""Made-up prices and models, and the command line, for any test."""

import json
import shutil

import numpy as np
import pandas as pd
from click.testing import CliRunner

from tickercast import registry
from tickercast.cli import main
from tickercast.prices.prices import Prices


def made_up_prices(rows=600, symbol="DEMO", seed=0, start="2018-01-02", momentum=0.0):
    """Weekday bars with clustered volatility. `momentum` plants a signal: yesterday's share of today."""
    random = np.random.default_rng(seed)
    shocks = random.standard_t(6, rows) / np.sqrt(1.5)
    returns, spreads, variance, last = np.empty(rows), np.empty(rows), 0.015**2, 0.0
    for day, shock in enumerate(shocks):
        spreads[day] = np.sqrt(variance)
        returns[day] = last = momentum * last + spreads[day] * shock
        variance = 0.03 * 0.015**2 + (0.89 + 0.08 * shock**2) * variance
    close = 100 * np.exp(returns.cumsum())
    opening = close * np.exp(-0.7 * returns + 0.3 * spreads * random.normal(size=rows))
    wicks = np.exp(0.4 * spreads * np.abs(random.normal(size=(2, rows))))
    bars = pd.DataFrame(
        {
            "open": opening,
            "high": np.maximum(opening, close) * wicks[0],
            "low": np.minimum(opening, close) / wicks[1],
            "close": close,
            "adj_close": close,
            "volume": np.round(1e6 * np.exp(0.2 * np.abs(shocks) + 0.3 * random.normal(size=rows))),
        },
        index=pd.bdate_range(start, periods=rows, name="date"),
    )
    return Prices(symbol, bars)


def reverting_prices(rows, half_life, seed=0, start="2012-01-02"):
    """Closes whose logarithm goes half way back to its mean in `half_life` days."""
    level, closes = 0.0, np.empty(rows)
    for day, shock in enumerate(0.015 * np.random.default_rng(seed).standard_t(6, rows)):
        level = level * 0.5 ** (1 / half_life) + shock
        closes[day] = 50 * np.exp(level)
    columns = dict.fromkeys(["open", "high", "low", "volume"], np.nan) | {
        "close": closes,
        "adj_close": closes,
    }
    bars = pd.DataFrame(columns, pd.bdate_range(start, periods=rows, name="date"))
    return Prices("DEMO", bars[["open", "high", "low", "close", "adj_close", "volume"]])


def save_csv(prices, folder):
    path = folder / f"{prices.symbol}.csv"
    prices.bars.to_csv(path)
    return path


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def stand_in_model(symbol, family, like="walk", without=None, **card):
    """Store a copy of a shipped model, less the file `without`, as the symbol's own. Nothing is trained."""
    shipped = registry.shipped_version(like)

    def write(folder):
        shutil.copytree(shipped.folder, folder, dirs_exist_ok=True, ignore=lambda *_: [without])
        own = {"family": family, "symbols": [symbol], "lags": None}
        (folder / "card.json").write_text(json.dumps(shipped.card | own | card))

    return registry.add(symbol, family, write)


def run(*arguments):
    """Run a command in this process. Any exception that would reach a user as a traceback fails the test."""
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
