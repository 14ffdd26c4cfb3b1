"""Infer what columns hold from their numbers, where the headers don't say."""

from itertools import permutations

import numpy as np
import pyarrow as pa

from tickercast.prices.read.numbers import mark_votes, to_numbers
from tickercast.spec import load_spec
from tickercast.support.arrays import Floats

Columns = dict[str, int]
Logs = dict[int, Floats]
"""By position, the logs of a column's first values, oldest first. NaN for what is not above zero."""
BAR = ("open", "high", "low", "close")
RULES = load_spec("inference")


def logs_of(texts: dict[int, list[str]]) -> Logs:
    """Take the logs of the columns that are mostly above zero, but not of one that counts the rows."""
    cells = {column: pa.array(values, pa.string()) for column, values in texts.items()}
    votes = [vote for vote, _ in mark_votes(list(cells.values()))]
    logs = {}
    for (column, values), vote in zip(cells.items(), votes, strict=True):
        numbers = to_numbers(values, "," if (vote or sum(votes)) < 0 else ".")
        counts_rows = len(numbers) > 3 and (np.abs(np.diff(numbers)) == 1).all()
        if (numbers > 0).sum() > RULES["positiveToNegative"] * (numbers < 0).sum() and not counts_rows:
            logs[column] = np.log(np.where(numbers > 0, numbers, np.nan))
    return logs


def bar_in(logs: Logs, close: int | None = None) -> Columns:
    """Find a bar's columns: the high and low hold the others, and the open is near the last close."""
    logs = dict(list(logs.items())[: RULES["mostColumns"]])
    widths, steps = {}, {column: _usual_step(values) for column, values in logs.items()}
    for high, low in permutations(logs, 2):
        ranges = _known(logs[high] - logs[low])
        holds = len(ranges) and (ranges >= 0).mean() >= RULES["held"]
        # A bid and an ask lie far closer together than a day's move.
        if holds and steps[high] / 2 < ranges.mean() < RULES["widestDay"]:
            widths[high, low] = ranges.mean()
    without_open: list[Columns] = []
    while widths:
        # Of pairs that are about as narrow, such as quoted and adjusted ones, the first is taken.
        high, low = next(
            pair for pair in widths if widths[pair] <= RULES["alikeWidths"] * min(widths.values())
        )
        width = widths.pop((high, low))
        others = {column: values for column, values in logs.items() if column not in (high, low)}
        held = {column: _share_held(values, logs[high], logs[low]) for column, values in others.items()}
        inside = {
            column: others[column]
            for column in sorted(held, key=held.__getitem__, reverse=True)
            if held[column] >= RULES["held"]
            and (held[column] >= RULES["alwaysHeld"] or not _repeats_a_day_later(others[column], others))
        }
        if len(inside) > 1 and (ends := _open_and_close(inside, width, close)):
            return {"high": high, "low": low, **ends}
        is_narrow = width < RULES["widestInSteps"] * _mean_step(logs[high])
        if len(inside) == 1 and is_narrow and _leads(inside[min(inside)], (logs[high] + logs[low]) / 2):
            without_open.append({"high": high, "low": low, "close": min(inside)})
    # Among many securities, one may lie between two others by chance.
    return without_open[0] if len(without_open) == 1 and len(prices_in(logs)) < len(BAR) else {}


def bar_in_usual_order(logs: Logs) -> Columns:
    """Find four neighbours that fit open, high, low and close, where rows are too few or flat to tell."""
    columns = list(logs)
    for start in range(len(columns) - len(BAR) + 1):
        four = columns[start : start + len(BAR)]
        opening, high, low, close = (logs[column] for column in four)
        favour = _gains(_steps(opening, close), _steps(close, opening)).sum()
        is_narrow = _median(high - low) < RULES["widestDay"]
        if is_narrow and favour >= 0 and could_be_bars(opening, high, low, close):
            return dict(zip(BAR, four, strict=True))
    return {}


def could_be_bars(opening: Floats, high: Floats, low: Floats, close: Floats) -> bool:
    """Whether the high and low hold the open and close, and the closes lie no nearer the open before."""
    held = min(_share_held(opening, high, low), _share_held(close, high, low))
    nearer = _known(np.sign(_steps(close, opening) - _steps(opening, close)))
    return bool(held >= RULES["held"] and nearer.sum() >= -RULES["contraryShare"] * len(nearer))


def volume_in(logs: Logs, bar: Columns) -> Columns:
    """Find the column of volumes.

    It is on another scale, and swings far more. Turnover is the volume times the price.
    """
    close, last = logs[bar["close"]], max(bar.values())
    with np.errstate(divide="ignore", invalid="ignore"):
        day_range = np.log(logs[bar["high"]] - logs[bar["low"]])
    swinging = {
        column: values
        for column, values in sorted(logs.items(), key=lambda pair: pair[0] < last)
        if _usual_step(values) > RULES["largestUsualMove"] and not _is_steady(values - day_range)
    }
    # The unit may be lots of 100 shares or sums in thousands, so only the ratio's steadiness counts.
    misses = {
        (volume, money): _usual_step(logs[money] - logs[volume] - close)
        for volume, money in permutations(swinging, 2)
    }
    traded = [
        volume
        for (volume, money), miss in misses.items()
        if miss < RULES["steadyStep"] and miss < misses[money, volume]
    ]
    return {"volume": [*traded, *swinging][0]} if swinging else {}


def prices_in(logs: Logs) -> list[int]:
    """The columns that move as a price does. None if many may be one security's, as bid and ask are."""
    prices = [
        column
        for column, values in logs.items()
        if len(_known(values)) >= RULES["fewestRows"]
        and np.ptp(_known(values)) > 0
        and _usual_step(values) <= RULES["largestUsualMove"]
    ]
    pairs = permutations(prices[: RULES["mostColumns"]], 2)
    alike = [_are_alike(logs[one], logs[other]) for one, other in pairs]
    return [] if sum(alike) > RULES["alikeShare"] * len(alike) else prices


def _are_alike(one: Floats, other: Floats) -> bool:
    gaps = one - other
    return bool(_median(np.abs(gaps)) < RULES["sameLevel"] or _usual_step(gaps) < _usual_step(one) / 4)


def _repeats_a_day_later(values: Floats, logs: Logs) -> bool:
    """Whether a column repeats another a day later.

    A previous close does, and so does the open of what never stops trading.
    """
    return any(
        (_steps(values, other) == 0).sum() > RULES["held"] * (len(values) - 1) for other in logs.values()
    )


def _open_and_close(inside: Logs, width: float, known_close: int | None) -> Columns:
    """Tell the open from the close. Of closes that hardly differ, such as last and bid, the first wins."""
    gaps = {pair: _steps(inside[pair[0]], inside[pair[1]]) for pair in permutations(inside, 2)}
    opening, nearest = min(gaps, key=lambda pair: np.nansum(gaps[pair]) / max(1, len(_known(gaps[pair]))))
    closes = [column for column in inside if column != opening]
    alike = [
        at for at in closes if _median(np.abs(inside[at] - inside[nearest])) <= RULES["sameClose"] * width
    ]
    close = next((column for column in alike if column == known_close), alike[0])
    rivals = [gaps[opening, other] for other in closes if other not in alike and close != known_close]
    # Series that merely lie between others, as yields do, are each nearest to their own past.
    rivals += [gaps[close, opening], _steps(inside[opening], inside[opening])]
    is_clear = all(_is_smaller(gaps[opening, close], rival) for rival in rivals)
    return {"open": opening, "close": close} if is_clear else {}


def _leads(values: Floats, middle: Floats) -> bool:
    """Whether a column runs ahead of the day's range.

    A close is nearer the next day's range than the last day's.
    """
    return _is_smaller(_steps(middle, values), _steps(values, middle))


def _gains(one: Floats, other: Floats) -> Floats:
    """How much smaller one is in each row, but for rounding."""
    return _known(np.round(other - one, 12))


def _is_smaller(one: Floats, other: Floats) -> bool:
    """Whether one column is smaller row by row, by more than chance would make it."""
    gains = _gains(one, other)
    return bool(gains.sum() > RULES["standardErrors"] * np.sqrt((gains**2).sum()))


def _share_held(values: Floats, high: Floats, low: Floats) -> float:
    return float(((values <= high) & (values >= low)).sum() / max(1, len(_known(values + high + low))))


def _is_steady(values: Floats) -> bool:
    return bool(_usual_step(values) < RULES["steadyStep"])


def _steps(later: Floats, earlier: Floats) -> Floats:
    """How far each row of one column lies from the row before it in another."""
    steps: Floats = np.abs(later[1:] - earlier[:-1])
    return steps


def _usual_step(values: Floats) -> float:
    return _median(np.abs(np.diff(_known(values))))


def _mean_step(values: Floats) -> float:
    steps = np.abs(np.diff(_known(values)))
    return float(steps.sum() / max(1, len(steps)))


def _median(values: Floats) -> float:
    return float(np.median(known)) if len(known := _known(values)) else np.nan


def _known(values: Floats) -> Floats:
    known: Floats = values[np.isfinite(values)]
    return known
