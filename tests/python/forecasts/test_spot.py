"""Forecasts from the price now."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tickercast
from support import made_up_prices, run, save_csv
from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.spot import after_move

CASES = json.loads((Path(__file__).parents[2] / "cases" / "quoted.json").read_text())["spot"]
PRICES = made_up_prices(700)
CLOSE = PRICES.column("close")[-1]


def normal_quantiles(percents):
    return np.sqrt(np.cumsum(np.square(percents)))[None, :, None] / 100 * NORMAL_SCORES


def table(prices=PRICES.bars, **options):
    return tickercast.forecast(prices, **options).to_frame()


def widths(forecast):
    return np.log(forecast["q0.9"] / forecast["q0.1"]).to_numpy()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_cases_shared_with_the_browser_hold(case):
    before, after = (
        Forecast(
            "made up",
            PRICES,
            np.array([0]),
            normal_quantiles(case[name]),
            multipliers=multipliers and np.array([multipliers]),
        )
        for name, multipliers in zip(("before", "after"), case.get("surges", [None, None]), strict=True)
    )

    assert after_move(before, after, case["move"]).quantiles == pytest.approx(
        normal_quantiles(case["expect"]), abs=1e-6
    )


@pytest.mark.parametrize("model", ["pretrained", "garch"])
def test_a_spot_at_the_close_changes_nothing(model):
    pd.testing.assert_frame_equal(table(spot=CLOSE, model=model), table(model=model), rtol=1e-6)


def test_the_figures_start_from_the_spot_and_the_origin_stays():
    plain, moved = table(model="walk"), table(model="walk", spot=0.98 * CLOSE)

    pd.testing.assert_frame_equal(moved.iloc[:, :5], plain.iloc[:, :5])
    assert moved[["q0.5", "spot"]].to_numpy() == pytest.approx(0.98 * CLOSE)
    assert moved["p_down"].to_numpy() == pytest.approx(plain["p_down"], abs=0.01)


def test_a_large_move_widens_the_range_as_its_bar_will():
    bars, spot = PRICES.bars.drop(columns="adj_close"), 0.85 * CLOSE
    bar = [[0.97 * CLOSE, 0.98 * CLOSE, 0.99 * spot, spot, 2 * bars["volume"].iloc[-1]]]
    later = pd.concat([bars, pd.DataFrame(bar, bars.index[-1:] + pd.offsets.BDay(), bars.columns)])

    plain, moved, next_day = (
        widths(made)[-1] for made in (table(bars), table(bars, spot=spot), table(later))
    )

    assert moved > 1.1 * plain
    assert moved == pytest.approx(next_day, rel=0.15)


def test_earnings_that_have_moved_the_price_are_not_counted_again():
    earnings = f"{PRICES.dates[-1]:%F} after"
    still, moved = (
        tickercast.forecast(PRICES.bars, spot=share * CLOSE, earnings=earnings) for share in (1, 0.9)
    )

    assert [[big.horizon for big in made.big_days()][:1] for made in (*still.values(), *moved.values())] == [
        [1],
        [],
    ]
    assert widths(moved.to_frame())[0] < widths(still.to_frame())[0]


def test_a_spot_in_pounds_for_pence_or_for_many_symbols_is_refused(tmp_path):
    file, other = save_csv(PRICES, tmp_path), save_csv(made_up_prices(100, "OTHER"), tmp_path)

    in_pounds = run("forecast", file, "--currency", "GBp", "--spot", f"{CLOSE / 100:.2f}")
    for_both = run("forecast", file, other, "--spot", "100")

    assert (in_pounds.exit_code, for_both.exit_code) == (1, 1)
    assert "pence" in in_pounds.stderr
    assert "2 symbols" in for_both.stderr
