"""The cases that the browser's judge passes too."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.forecasts.forecast import Forecast
from tickercast.judge.track_record import score_model
from tickercast.prices.prices import Prices

CASES = json.loads((Path(__file__).parents[2] / "cases" / "scores.json").read_text())


@dataclass
class Scripted:
    """Normal quantiles centred on the hint that the case lists for each row, or odds that lean by it."""

    name: str
    cutoff: pd.Timestamp | None
    case: dict

    def predict(self, prices, origins):
        series = CASES["series"][self.case["series"]]
        centres = self.case["trust"] * np.array(series["hints"])[origins, None, None]
        if self.case["output"] == "odds":
            odds = 1 / 3 + np.tanh(100 * centres) * np.array([-0.3, 0, 0.3])
            return Forecast.of_odds(self.name, prices, origins, odds)
        horizons = tuple(self.case.get("horizons", range(1, 21)))
        sigmas = self.case["spread"] * np.sqrt(horizons)[:, None]
        made = Forecast(self.name, prices, origins, centres + sigmas * NORMAL_SCORES, horizons=horizons)
        if "bigEvery" not in self.case:
            return made
        rows = origins[:, None] + np.arange(1, made.days + 1)
        multipliers = np.where(rows % self.case["bigEvery"], 1.0, 2.0)
        return replace(made, multipliers=multipliers, sigmas=self.case["spread"] * multipliers)


def scorecard_of(case):
    closes = np.array(CASES["series"][case["series"]]["closes"][: case["rows"]], dtype=float)
    days = pd.date_range(CASES["start"], periods=len(closes), name="date")
    # Where a case has a wick, a day opens halfway from the close before. Otherwise there are only closes.
    wick = case.get("wick", np.nan)
    opens = (closes + np.append(closes[0], closes[:-1])) / 2 if wick > 0 else np.nan
    highs, lows = np.maximum(opens, closes) * (1 + wick), np.minimum(opens, closes) * (1 - wick)
    bars = {"open": opens, "high": highs, "low": lows, "close": closes, "adj_close": closes}
    prices = Prices("CASE", pd.DataFrame(bars | {"volume": np.nan}, days))
    cutoff = pd.Timestamp(case["cutoff"]) if case["cutoff"] else None
    return score_model(Scripted("case", cutoff, case), prices, case["step"])


def flattened(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: leaf for key, part in parts for name, leaf in flattened(part, f"{path}/{key}").items()}


@pytest.mark.parametrize("case", CASES["cases"], ids=lambda case: case["name"])
def test_the_scorecard_is_the_one_that_the_browser_gives(case):
    assert flattened(scorecard_of(case)) == pytest.approx(flattened(case["scorecard"]), abs=1e-7)
