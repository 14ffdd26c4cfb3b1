"""Leave out the rows whose close is the odd one out. No forecast then starts from one, or is scored on it."""

import math

import numpy as np

from tickercast.prices.clean.bars import RULES, Bars, add_repair, log_returns
from tickercast.prices.clean.usual import JUMP, has_heavy_volume, is_few_ticks, recent_volatility
from tickercast.prices.clean.values import outside_range
from tickercast.prices.prices import Repair
from tickercast.support.arrays import Bools, Floats, places_of

BAD = RULES["badCloses"]


def without_bad_closes(bars: Bars, repairs: list[Repair]) -> Bars:
    if len(bars.days) < BAD["minRows"]:
        return bars
    at_odds = _contradicts_bar(bars)
    at_odds[-1] |= _last_is_in_another_unit(bars)
    add_repair(repairs, "badClose", bars.days[rows := places_of(at_odds)])
    bars = bars.without(rows)

    returns = log_returns(bars.close)
    spikes = np.zeros(len(returns), bool)
    for row in places_of(np.abs(returns) > JUMP):
        spikes[row] = not spikes[row - 1] and _is_spike(bars, returns, row)
    add_repair(repairs, "spike", bars.days[spikes])
    if abs(returns[-1]) > JUMP and not spikes[-2] and _last_is_cut_short(bars):
        spikes[-1] = True
        add_repair(repairs, "cutShort", bars.days[-1:], close=int(bars.close[-1]))
    return bars.without(places_of(spikes))


def _contradicts_bar(bars: Bars) -> Bools:
    """Mark the closes far outside their day's range, where a sound bar nearby agrees with the range."""
    at_odds = outside_range(bars, bars.close, RULES["farOutsideRange"])
    if not np.count_nonzero(at_odds):
        return at_odds
    rows = np.arange(len(at_odds))
    sound = (bars.high >= bars.low) & ~outside_range(bars, bars.close, RULES["rounding"])
    nearest = np.maximum.accumulate(np.where(sound, rows, -1))
    nearest[0] = 1 if sound[1] else -1
    close_off = np.abs(np.log(bars.close / bars.close[nearest]))
    range_off = np.abs(np.log(np.sqrt(bars.high * bars.low) / bars.close[nearest]))
    # A range of no width is often the last close carried on, which says little against a new close.
    least = np.where(bars.high > bars.low, range_off, np.maximum(range_off, JUMP))
    at_odds &= (nearest >= 0) & (rows - nearest <= BAD["soundWithin"]) & (close_off > least)
    return at_odds


def _last_is_in_another_unit(bars: Bars) -> bool:
    """Whether the last close goes between pounds and pence, against its adjusted close or all by itself.

    A lone close is left out if it rises further than any does in a day. A fall could be real.
    """
    move = math.log(bars.close[-1] / bars.close[-2])
    before, last = bars.adj_close[-2:]
    steady = before > 0 and last > 0 and abs(math.log(last / before)) < JUMP
    alone = move > math.log(RULES["splits"]["sureRise"]) and np.isnan(bars.high[-1])
    return bool(((_is_unit(move) and steady) or alone) and not bars.split[-1] > 0)


def _is_spike(bars: Bars, returns: Floats, row: int) -> bool:
    """Whether a jump is one bad close. The other prices ignore it, and no rush of trading bears it out."""
    size, reach = abs(returns[row]), RULES["recentRows"]
    if not (_is_taken_back(bars, returns, row) or _slips_from_open(bars, row)):
        return False
    jumps_nearby = np.count_nonzero(np.abs(returns[max(0, row - reach) : row + reach]) > JUMP)
    if _is_unit(size):
        return not _is_unit(returns[row - 1])
    return not (
        jumps_nearby > BAD["mostJumps"]
        or has_heavy_volume(bars, row)
        or is_few_ticks(bars, row, bars.close[row], bars.close[row - 1])
    )


def _is_taken_back(bars: Bars, returns: Floats, row: int) -> bool:
    """Whether the next bar, all day, is where it would be had this close never been."""
    if row + 1 == len(returns):
        return False
    size, usual = returns[row], recent_volatility(returns, row)
    reached = math.log((bars.high if size > 0 else bars.low)[row + 1] / bars.close[row - 1]) / size
    left = abs(size + returns[row + 1])
    slack = min(BAD["backWithinMoves"] * usual, BAD["backWithinShare"] * abs(size))
    return bool(abs(size) > BAD["leastMoves"] * usual and left < slack and not reached > 0.5)


def _slips_from_open(bars: Bars, row: int) -> bool:
    """Whether a day that opens as usual closes with its decimal point moved, and drags its range along."""
    night, day = math.log(bars.open[row] / bars.close[row - 1]), math.log(bars.close[row] / bars.open[row])
    return abs(night) < JUMP and (day > math.log(RULES["misplacedPoint"]) or _is_unit(day))


def _last_is_cut_short(bars: Bars) -> bool:
    """Whether the last close, with no range to bear it out, is just the first digits of a likely one."""
    before, last, slack = bars.close[-2], bars.close[-1], 1 + BAD["cutWithin"]
    lost_digits = math.floor(math.log10(before * slack / last))
    earlier = bars.close[-1 - RULES["recentRows"] : -1]
    # Among whole numbers, one that lacks a single digit could as well be a crash.
    fewest = 1 if 2 * np.count_nonzero(earlier % 1) > len(earlier) else 2
    fits = last % 1 == 0 and lost_digits >= fewest and (last + 1) * 10.0**lost_digits * slack >= before
    return bool(fits and np.isnan(bars.high[-1]))


def _is_unit(move: float) -> bool:
    return bool(abs(abs(move) - math.log(RULES["splits"]["unit"])) < BAD["unitWithin"])
