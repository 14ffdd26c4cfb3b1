"""What holds for any rows, however troubled."""

import numpy as np
import pytest

from support import made_up_prices, run
from tickercast.prices.clean import clean
from tickercast.prices.options import ReadOptions


def troubled_rows(seed):
    """Bars with a split, a spell in pence, and values knocked out, zeroed or shrunk."""
    draw = np.random.default_rng(seed)
    rows = made_up_prices(200, seed=seed).bars.drop(columns=["adj_close"] if seed % 2 else [])
    prices = rows.columns.drop("volume")
    rows.loc[: rows.index[draw.integers(20, 180)], prices] *= draw.choice([2, 3, 0.1])
    rows.loc[rows.index[90:93], prices] *= 100
    return rows * draw.choice([1, np.nan, 0, 0.97, 0.5], rows.shape, p=[0.96, 0.01, 0.01, 0.01, 0.01])


@pytest.mark.parametrize("seed", range(8))
def test_later_rows_change_no_bar_that_they_keep_and_no_return_but_a_jump(seed):
    rows = troubled_rows(seed)
    whole = clean("A", rows)
    for last in whole.dates[5::13]:
        early = clean("A", rows, ReadOptions(as_of=last))
        shared = early.dates.intersection(whole.dates)
        assert len(shared) >= len(early) - 1
        bars, later = early.bars.loc[shared], whole.bars.loc[shared]
        assert bars.drop(columns="adj_close").equals(later.drop(columns="adj_close"))
        moves, later_moves = (np.diff(np.log(one["adj_close"])) for one in (bars, later))
        ordinary = np.abs(moves) < 0.3
        assert moves[ordinary] == pytest.approx(later_moves[ordinary], abs=1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_cleaning_twice_changes_nothing(seed, tmp_path):
    troubled_rows(seed).to_csv(tmp_path / "A.csv")
    once = run("clean", tmp_path / "A.csv").stdout
    (tmp_path / "A.csv").write_text(once)
    assert run("clean", tmp_path / "A.csv").stdout == once != ""


def test_both_languages_repair_troubled_bars_alike(agreed, tmp_path):
    jobs = [(tmp_path / f"{seed}.csv", {}) for seed in range(40)]
    for seed, (path, _) in enumerate(jobs):
        troubled_rows(seed).to_csv(path)
    kinds = {kind for found in agreed(jobs) for kind in found["repairs"]}
    assert {"split", "units", "brokenBar", "highBelowLow", "adjusted"} <= kinds


def wild_rows(seed):
    """A few rows of any columns, in which any value may be far off."""
    draw = np.random.default_rng(seed)
    rows = made_up_prices(draw.choice([1, 2, 3, 8, 45]), seed=seed).bars.round(draw.choice([0, 2]))
    rows = rows.drop(columns=[name for name in rows.columns.drop("close") if draw.random() < 0.4])
    factors, share = [np.nan, 0, -1, 0.01, 0.1, 0.5, 2.4, 100, 190], draw.choice([0.03, 0.3])
    for shape in (rows.shape, (len(rows), 1)):
        rows = rows * np.where(draw.random(shape) < share, draw.choice(factors, shape), 1)
    return rows


@pytest.mark.filterwarnings("error")
@pytest.mark.slow
def test_any_rows_give_positive_closes_or_a_refusal_alike_in_both_languages(agreed, tmp_path):
    jobs = [(tmp_path / f"{seed}.csv", {}) for seed in range(200)]
    for seed, (path, _) in enumerate(jobs):
        wild_rows(seed).to_csv(path)
    cleaned = [found for found in agreed(jobs) if "error" not in found]
    assert len(cleaned) > len(jobs) / 2
    for found in cleaned:
        assert all(0 < close < np.inf for close in found["close"] + found["adj_close"])
