import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.forecasts.daily_quantiles import daily_quantiles, joined
from tickercast.forecasts.entries import first_touch_after, price_touched_after
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.touches import close_beyond_odds, first_touch, price_touched, touch_odds
from tickercast.forecasts.trades import plan_trade
from tickercast.prices.prices import Prices

CASES = json.loads((Path(__file__).parents[2] / "cases" / "touches.json").read_text(encoding="utf-8"))
GAPLESS = [[100, 101, 99, 100, 100], [100, 102, 99, 101, 101], [101, 102, 99, 100, 100]]
CLOSES = [[np.nan, np.nan, np.nan, 100, 100]] * 3
GAPPY = CASES["forecasts"][0]["bars"]


def prices_of(bars):
    """From rows of open, high, low, close and adjusted close."""
    dates = pd.bdate_range("2020-01-01", periods=len(bars), name="date")
    frame = pd.DataFrame(bars, dates, ["open", "high", "low", "close", "adj_close"], float)
    return Prices("ABC", frame.assign(volume=np.nan))


def daily_ahead(bars, sigmas, drift=0.0, shape=NORMAL_SCORES):
    """From the last bar, with each coming day's own sigma."""
    days = np.arange(1, len(sigmas) + 1)[:, None]
    quantiles = drift * days + np.sqrt(np.cumsum(np.square(sigmas)))[:, None] * shape
    return daily_quantiles(
        Forecast("made up", prices_of(bars), np.array([len(bars) - 1]), quantiles[None]), len(days)
    )


def daily_in(case, shape):
    sigmas = [sigma for days, sigma in case["spreads"] for _ in range(days)]
    return daily_ahead(case["bars"], sigmas, case["drift"], np.array(shape)).until(case["horizon"])


def column(*prices):
    return np.array(prices, float)[:, None]


@pytest.mark.parametrize("case", CASES["forecasts"], ids=lambda case: case["name"])
def test_the_cases_shared_with_the_browser_hold(case):
    daily, trade = daily_in(case, CASES["shape"]), case["trade"]
    stop, target = both = column(trade["stop"], trade["target"])
    plan = plan_trade(daily, stop, target, np.array([case["plan"]["shares"]]))
    entry = np.array([case["waiting"]["entry"]])
    late = plan_trade(daily, stop, target, np.ones(1), entry)
    found = {
        "waiting": [entry, late.entered, late.stop_first, late.target_first, late.loss_if_stopped],
        "touch": touch_odds(daily, both),
        "closeBeyond": close_beyond_odds(daily, both),
        "oneInTen": price_touched(daily, column(0.1, 0.1), column(0, 1) > 0),
        "plan": [plan.shares, plan.stop_first, plan.target_first, plan.neither, plan.loss_if_stopped],
    }
    for name, values in found.items():
        expected = list(case[name].values()) if name in ("plan", "waiting") else case[name]
        assert np.ravel(values) == pytest.approx(expected, rel=1e-7, abs=1e-9), name


def test_a_walk_without_gaps_touches_twice_as_often_as_it_closes_beyond():
    daily, prices = daily_ahead(GAPLESS, [0.02] * 25), column(80, 95, 99.9, 101, 120)
    assert touch_odds(daily, prices) == pytest.approx(2 * norm.cdf(-np.abs(np.log(prices / 100)) / 0.1))


def simulated_steps(sigmas, gap_shares, drift, steps=6, count=20_000):
    """Each step's log high, low and end, with its exact extremes. A day's first step is its gap."""
    random = np.random.default_rng(1)
    sigmas, gap_shares = (np.array(each)[:, None] for each in (sigmas, gap_shares))
    variances = sigmas**2 * np.hstack([gap_shares, np.tile((1 - gap_shares) / steps, steps)])
    moves = random.normal(drift / (steps + 1), np.sqrt(variances), (count, *variances.shape))
    ends = moves.reshape(count, -1).cumsum(axis=1).reshape(moves.shape)
    highs, lows = (
        ends + (side * np.sqrt(moves**2 + 2 * variances * random.exponential(size=moves.shape)) - moves) / 2
        for side in (1, -1)
    )
    highs[..., 0] = lows[..., 0] = ends[..., 0]
    return highs, lows, ends


def simulated(sigmas, gap_shares, drift):
    """Each day's log open, high, low and close."""
    highs, lows, ends = simulated_steps(sigmas, gap_shares, drift)
    return ends[..., 0], highs[..., 1:].max(axis=-1), lows[..., 1:].min(axis=-1), ends[..., -1]


def first_day(touches):
    return np.where(touches.any(axis=1), touches.argmax(axis=1), touches.shape[1])


SIMULATIONS = pytest.mark.parametrize(
    ("bars", "sigmas", "gap_shares", "drift"),
    [
        pytest.param(GAPLESS, [0.02] * 10, [0] * 10, 0.004, id="drift"),
        pytest.param(GAPPY, [0.02] * 10, [0.25] * 10, 0, id="gaps"),
        pytest.param(CLOSES, [0.02] * 10, [1] * 10, 0, id="closes"),
        pytest.param(GAPPY, [0.06] + [0.015] * 9, [0.7] + [0.25] * 9, 0, id="report first"),
        pytest.param(GAPPY, [0.015] * 9 + [0.06], [0.25] * 9 + [0.7], 0, id="report last"),
    ],
)


@SIMULATIONS
def test_the_odds_and_the_loss_agree_with_simulated_days(bars, sigmas, gap_shares, drift):
    daily = daily_ahead(bars, sigmas, drift)
    opens, highs, lows, _ = simulated(sigmas, gap_shares, drift)
    for stop, target in column(97, 104, 95, 108, 90, 103).reshape(-1, 2, 1):
        stopped, won = first_day(lows <= np.log(stop / 100)), first_day(highs >= np.log(target / 100))
        first = first_touch(daily, stop, target)
        assert touch_odds(daily, stop) == pytest.approx((stopped < 10).mean(), abs=0.03)
        assert first.neither == pytest.approx((np.minimum(stopped, won) == 10).mean(), abs=0.04)
        assert (stopped < won).mean() - 0.03 < first.stop < (stopped <= won).mean() + 0.03
        fills = np.minimum(100 * np.exp(opens[stopped < won, stopped[stopped < won]]), stop)
        assert 100 - first.fills == pytest.approx(100 - fills.mean(), rel=0.12)


@SIMULATIONS
def test_the_odds_after_an_entry_agree_with_simulated_trades(bars, sigmas, gap_shares, drift):
    daily, steps = daily_ahead(bars, sigmas, drift), simulated_steps(sigmas, gap_shares, drift)
    highs, lows, ends = (100 * np.exp(each.reshape(len(each), -1)) for each in steps)
    places, paths = np.arange(ends.shape[1]), np.arange(len(ends))

    def fills(price, at):
        at = np.minimum(at, places[-1])
        return np.where(at % steps[0].shape[-1] == 0, ends[paths, at], price)

    for entry, stop, target in [(103, 99, 110), (97, 93, 104), (96, 100, 88), (105, 109, 99)]:
        opened = first_day(highs >= entry if entry > 100 else lows <= entry)
        # In the entry's own step, only its end is sure to come after the entry.
        later = [
            np.where(places > opened[:, None], extremes, np.where(places == opened[:, None], ends, np.nan))
            for extremes in (highs, lows)
        ]
        stopped, won = (first_day(later[0] >= at if at > entry else later[1] <= at) for at in (stop, target))
        is_open = opened < len(places)
        plan = plan_trade(daily, *column(stop, target, 1, entry))
        assert plan.entered == pytest.approx(is_open.mean(), abs=0.04)
        assert plan.stop_first == pytest.approx((stopped < won)[is_open].mean(), abs=0.05)
        assert plan.target_first == pytest.approx((won < stopped)[is_open].mean(), abs=0.04)
        loss = np.abs(fills(entry, opened) - fills(stop, stopped))[stopped < won].mean()
        # The sizes of gaps are those of real prices, whose tails are fatter than these.
        assert plan.loss_if_stopped == pytest.approx(loss, rel=0.06 if np.max(gap_shares) < 0.5 else 0.25)


def test_a_report_deepens_the_loss_only_of_a_trade_that_lasts_until_it():
    calm, report = (daily_ahead(GAPPY, [0.015] * 9 + [day]) for day in (0.015, 0.08))
    stop, target = column(93, 110)
    fills = [first_touch(each, stop, target).fills for each in (calm, report, calm.until(9), report.until(9))]
    assert fills[1] < fills[0] - 1 < stop - 1
    assert fills[2] == fills[3]


def test_a_fair_walk_gives_a_trade_no_edge():
    daily = daily_ahead(GAPPY, [0.02] * 252)
    for stop, target in column(99, 105, 95, 102, 103, 94).reshape(-1, 2, 1):
        first = first_touch(daily, stop, target)
        won = first_touch(daily, target, stop).fills
        average = first.stop * np.log(first.fills / 100) + first.target * np.log(won / 100)
        assert first.neither == pytest.approx(0, abs=1e-3)
        assert average == pytest.approx(0, abs=6e-4)


def odd_daily(seed):
    """Fat, lopsided tails, any drift, and a report on any day."""
    random = np.random.default_rng(seed)
    sigmas = 10 ** random.uniform(-3, -1.3) * random.uniform(0.85, 1.15, 40)
    sigmas[random.integers(40)] *= random.uniform(1, 6)
    shape = np.sinh(NORMAL_SCORES * random.uniform(0.2, 0.8))
    shape *= np.where(shape < 0, random.uniform(0.8, 1.3), 1) / shape[-5]
    daily = daily_ahead([GAPLESS, GAPPY, CLOSES][seed % 3], sigmas, random.normal() * sigmas[0] / 8, shape)
    return daily, np.geomspace(0.02, 25, 30)[:, None] * sigmas.min()


@pytest.mark.parametrize("seed", range(12))
def test_the_odds_agree_with_each_other_at_any_distance_and_date(seed):
    daily, distances = odd_daily(seed)
    stops, targets = np.broadcast_arrays(100 * np.exp(-distances)[:, None], 100 * np.exp(distances))
    # Closes alone can step over both prices, which a moved barrier mimics only to within a point.
    earlier, slack = 0, 0.01 if daily.closes_only[0] else 0.001
    for ahead in map(daily.until, (1, 2, 3, 5, 10, 20, 40)):
        first = first_touch(ahead, stops, targets)
        down, up = touch_odds(ahead, stops), touch_odds(ahead, targets)
        beyond = close_beyond_odds(ahead, stops), close_beyond_odds(ahead, targets)
        odds = np.array([down, up, first.stop, first.target])
        assert first.stop + first.target + first.neither == pytest.approx(np.ones_like(down))
        never_negative = {
            "odds": [*odds, first.neither],
            "a close beyond is a touch": [down - beyond[0], up - beyond[1], 1 - sum(beyond) - first.neither],
            "first is a touch": [down - first.stop, up - first.target],
            "a touch decides": 1 - first.neither - np.maximum(down, up),
            "nearer is likelier": [-np.diff(down, axis=0).ravel(), -np.diff(up, axis=1).ravel()],
            "later is likelier": odds - earlier,
            "a gap never helps": stops - first.fills,
        }
        for rule, margins in never_negative.items():
            assert np.min(margins) >= -1e-9, rule
        assert np.diff(first.stop, axis=0).max() <= slack, "a further stop comes first less often"
        assert np.diff(first.stop, axis=1).min() >= -slack, "a further target comes first less often"
        earlier = odds


@pytest.mark.parametrize("seed", range(3))
def test_a_suggested_stop_is_touched_as_often_as_asked(seed):
    daily, chances = odd_daily(seed)[0], column(0.1, 0.2, 0.1, 0.2)
    stops = price_touched(daily, chances, column(0, 0, 1, 1) > 0)
    assert touch_odds(daily, stops) == pytest.approx(chances, abs=1e-4)
    assert stops[0] < stops[1] < 100 < stops[3] < stops[2]


@pytest.mark.parametrize("seed", range(3))
def test_a_trade_has_sound_odds_however_near_or_far_its_entry(seed):
    daily = odd_daily(seed)[0].until(10)
    entries = np.array([1, 60, 97, 99.999, 100.001, 103, 200, 1e4])
    several = joined([daily] * len(entries))
    for stop, target in [(0.98, 1.03), (1.001, 0.5)]:
        first = first_touch_after(several, entries, stop * entries, target * entries)
        odds = np.array([first.stop, first.target, first.neither])
        assert odds.min() >= 0
        assert odds.sum(axis=0) == pytest.approx(1)
        assert np.all((first.fills - entries) * (stop - 1) >= 0)
    stops = price_touched_after(daily, entries[[2]], np.array(0.2), np.array([False]))
    assert first_touch_after(daily, entries[[2]], stops, 100 * stops).stop == pytest.approx(0.2, abs=0.01)


def test_many_symbols_at_once_get_the_odds_that_each_gets_alone():
    several, prices = [odd_daily(seed)[0] for seed in range(3)], np.array([99.0, 102, 97])
    alone = [touch_odds(daily, price)[0] for daily, price in zip(several, prices[:, None], strict=True)]
    assert touch_odds(joined(several), prices) == pytest.approx(alone)


def test_later_bars_do_not_change_an_earlier_origin():
    quantiles = np.tile(0.02 * np.sqrt(np.arange(1, 6))[:, None] * NORMAL_SCORES, (2, 1, 1))
    both = daily_quantiles(Forecast("made up", prices_of(GAPLESS + GAPPY), np.array([2, 7]), quantiles), 5)
    assert both.slippages[0] == pytest.approx(0, abs=1e-12)
    assert both.slippages[1].min() > 1e-3
