"""ledger.db: far horizons, rows of format 1 beside new ones, and damage."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from support import made_up_prices, stand_in_model
from tickercast import TickercastError
from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.ledger import commit, draft, scores, storage
from tickercast.prices import store

YEAR = (*range(1, 21), 60, 120, 250)


def entry_at(day, horizons, sigmas=0.015, symbol="DEMO"):
    quantiles = np.outer(sigmas * np.sqrt(horizons), NORMAL_SCORES)
    recorded = day.tz_localize("UTC") + pd.Timedelta(hours=23)
    return storage.RecordedForecast(symbol, "pretrained", day.date(), 0, recorded, 0.015, quantiles, horizons)


def test_each_horizon_is_scored_on_the_entries_that_reach_it():
    prices = made_up_prices(400)
    month, year = prices.dates[40:50], prices.dates[50:55]
    storage.add([*(entry_at(day, YEAR[:20]) for day in month), *(entry_at(day, YEAR) for day in year)])

    [standing] = scores.standings(prices, storage.entries("DEMO"))

    counts = {found["horizon"]: found["forecasts"] for found in standing["horizons"]}
    assert counts == {1: 15, 5: 15, 20: 15, 60: 5, 120: 5, 250: 5}
    assert [found["vs_walk"] for found in standing["horizons"]] == pytest.approx([1] * 6, abs=1e-5)


def test_a_band_that_fails_only_at_a_far_horizon_is_flagged():
    prices = made_up_prices(400)
    prices.bars.iloc[:, :5] = np.exp(
        0.015 * np.random.default_rng(1).normal(size=(400, 1)).cumsum(axis=0)
    ).repeat(5, axis=1)
    narrow_far = np.where(np.array(YEAR) >= 60, 0.0005, 0.015)
    found = [
        scores.standings(prices, [entry_at(day, YEAR, sigmas) for day in prices.dates[40:]])[0]["drift"]
        for sigmas in (0.015, narrow_far)
    ]
    assert found == [None, "too narrow"]


def test_a_ledger_of_format_1_takes_new_rows_beside_its_own(home):
    home.mkdir(exist_ok=True)
    shutil.copy(Path(__file__).parents[2] / "cases" / "format-1" / "home" / "ledger.db", home)
    before = storage.entries("DEMO")

    storage.add([entry_at(pd.Timestamp("2030-01-02"), YEAR)])

    *kept, new = storage.entries("DEMO")
    assert new.horizons == YEAR
    assert {entry.horizons for entry in kept} == {YEAR[:20]}
    np.testing.assert_array_equal([entry.outputs for entry in kept], [entry.outputs for entry in before])


def test_an_emptied_ledger_is_not_taken_for_a_new_one(home):
    storage.add([entry := entry_at(pd.Timestamp("2020-01-02"), YEAR)])
    (home / "ledger.db").write_bytes(b"")

    for use in (lambda: storage.entries("DEMO"), lambda: storage.add([entry])):
        with pytest.raises(TickercastError, match="Restore it from a backup"):
            use()
    assert (home / "ledger.db").stat().st_size == 0


@pytest.mark.slow
def test_a_year_is_recorded_at_the_scored_days_and_only_once_committed():
    prices, version = store.save(made_up_prices(300)), stand_in_model("DEMO", "mine", like="walk")

    new = draft(prices, [version], [], lambda: prices.dates[-1].tz_localize("UTC") + pd.Timedelta(hours=23))
    assert (new.misses, storage.entries("DEMO")) == ([], [])
    commit([new])

    [entry] = storage.entries("DEMO")
    assert entry.horizons == (*YEAR, 365)
    assert entry.at(120) == pytest.approx(entry.walk_sigma * 120**0.5 * NORMAL_SCORES, abs=1e-5)
    assert storage.standings() == [{"symbol": "DEMO", **new.record[0]}]
