"""The cases that the browser's forecasts pass too."""

import json
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tickercast import TickercastError
from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.horizons import DaysAhead
from tickercast.forecasts.inputs import ModelInputs
from tickercast.forecasts.quoted import quoted
from tickercast.forecasts.running import at_common_levels
from tickercast.forecasts.text import notes_on
from tickercast.judge.verdicts import band_failure
from tickercast.prices.earnings import EarningsDate
from tickercast.prices.prices import COLUMNS, Prices

CASES = json.loads((Path(__file__).parents[2] / "cases" / "forecasts.json").read_text())
SHAPES = {
    "weekdays": [5, 5],
    "past_reports": [5],
    "coming_reports": [6],
    "report_time": [1],
    "calendar": [4, 4],
}


def each(part):
    return pytest.mark.parametrize("case", CASES[part], ids=lambda case: case["name"])


def history(earnings=()):
    about = CASES["history"]
    days = pd.bdate_range(about["first"], about["last"], name="date").drop(pd.to_datetime(about["closed"]))
    reports = tuple(EarningsDate(*report) for report in earnings)
    return Prices("DEMO", pd.DataFrame(1.0, days, COLUMNS)).with_security(
        exchange=about["calendar"], earnings=reports
    )


def normal(medians, widths):
    return np.array(medians)[:, None] + np.outer(widths, NORMAL_SCORES)


@each("between")
def test_any_day_is_read_between_the_horizons(case):
    made = Forecast(
        "sparse",
        history(),
        np.array([40]),
        normal(case["medians"], case["widths"])[None],
        horizons=tuple(case["horizons"]),
        sigmas=case["spreads"] and np.array([case["spreads"]]),
    )
    expected = normal(*zip(*case["expected"], strict=True))
    np.testing.assert_allclose(made.quantiles_at(np.array(case["days"]))[0], expected, atol=1e-12)
    with pytest.raises(TickercastError, match=f"only {made.days} trading days ahead"):
        made.quantiles_at(made.days + 1)


def test_a_models_own_levels_are_read_at_the_common_ones():
    case = CASES["levels"]
    expected = NORMAL_SCORES * np.where(NORMAL_SCORES < 0, case["below"], case["above"])
    np.testing.assert_allclose(
        at_common_levels(np.array(case["quantiles"]), case["own"]), expected, atol=1e-12
    )


@each("inputs")
@pytest.mark.parametrize("later_rows", [True, False])
def test_inputs_hold_what_was_known_at_the_origin(case, later_rows):
    prices = history(case["earnings"])
    origin = prices.dates.get_loc(case["origin"])
    known, first = (prices, 30) if later_rows else (prices.head(origin + 1), origin)

    inputs = ModelInputs(known, SHAPES, first=first).at(np.array([origin]))

    for name in SHAPES.keys() & case.keys():
        np.testing.assert_array_equal(inputs[name][0], case[name], name)


def test_a_halt_is_not_given_away_by_the_coming_days():
    prices = history([["2024-07-09", "2024-07-09", "after"]])
    origin = np.array([prices.dates.get_loc("2024-06-28")])
    halted = replace(prices, bars=prices.bars.drop(prices.bars.loc["2024-07-01":"2024-07-05"].index))

    open_, shut = (ModelInputs(one, SHAPES, first=30).at(origin) for one in (prices, halted))

    for name in SHAPES:
        np.testing.assert_array_equal(open_[name], shut[name], name)


def with_big_days():
    case = CASES["bigDays"]
    prices, days = history(case["earnings"]), len(case["surges"])
    prices = prices.head(prices.rows_up_to(case["origin"]))
    quantiles = normal(np.zeros(days), np.ones(days))[None]
    return Forecast(
        "gru", prices, np.array([len(prices) - 1]), quantiles, multipliers=np.array([case["surges"]])
    )


def test_each_run_of_big_days_is_named_once_with_its_report():
    found = [
        vars(big)
        | {name: str(getattr(big, name)) for name in ("date", "first", "last")}
        | {"earnings": big.earnings and big.earnings.first}
        for big in with_big_days().big_days()
    ]
    assert found == CASES["bigDays"]["expected"]


def test_the_notes_tell_of_big_days_or_that_the_model_ignores_a_report():
    known, likely, *_ = notes_on(quoted(with_big_days(), 20))
    assert "due on 2024-07-01, after the close. Expect a move on 2024-07-02 about 3.0 times" in known
    assert "likely between 2024-07-08 and 2024-07-09" in likely
    ignored, _ = notes_on(quoted(replace(with_big_days(), multipliers=None), 20))
    assert "which gru doesn't allow for" in ignored


@pytest.mark.parametrize(("until", "days"), CASES["until"])
def test_a_date_is_counted_in_trading_days(until, days):
    assert DaysAhead(until=date.fromisoformat(until)).days_for(history()) == days


@each("failures")
def test_a_band_fails_only_beyond_luck(case):
    failure = band_failure(dict(zip(("80", "90"), case["held"], strict=True)), case["periods"])
    assert (failure and list(failure)) == case["failure"]
