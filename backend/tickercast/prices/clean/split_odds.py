"""Weigh whether one day's jump is a split or a real move.

A split opens very near a round ratio of the last close, on a day of ordinary range, with volume scaled by
that ratio. A crash opens anywhere, swings widely, trades many times its usual volume, and is followed by
volatile days.
"""

import math
from dataclasses import dataclass

import numpy as np

from tickercast.prices.calendars import iso_date
from tickercast.prices.clean.bars import RULES, Bars
from tickercast.prices.clean.usual import JUMP, USUAL, against_usual, range_against_usual, recent_volatility
from tickercast.support.arrays import Floats

SPLITS = RULES["splits"]
ROUND_RATIOS = np.array(
    [ratio for ratio, _ in SPLITS["forward"]] + [1 / ratio for ratio, _ in SPLITS["reverse"]]
)
SHARES = np.array([share for _, share in SPLITS["forward"] + SPLITS["reverse"]])


@dataclass(frozen=True)
class Jump:
    ratio: float
    """The last close over the open, or over the close where the open is unknown."""
    at_open: bool
    volatility: float
    range: float
    """Like `volume`, the log of the day's over the usual; NaN where unknown."""
    volume: float
    volume_since: float
    """As `volume`, over the rows from the jump on."""
    log_range: float
    """The day's own log range."""

    @property
    def size(self) -> float:
        return -math.log(self.ratio)

    @property
    def has_bar(self) -> bool:
        return self.at_open and not math.isnan(self.range)


@dataclass(frozen=True)
class Split:
    ratio: float
    """New shares for each old one."""
    is_round: bool
    """If not, no usual ratio fits. The whole jump is then the ratio, and the real move is unknown."""
    odds: float
    """The log odds of a split against a real move."""


def measure_jump(bars: Bars, returns: Floats, row: int) -> Jump:
    # Some vendors fill an unknown open with the close, and then nothing is known of the morning.
    at_open = bool(
        bars.open[row] > 0 and not bars.open[row] == bars.close[row] == bars.high[row] == bars.low[row]
    )
    return Jump(
        ratio=bars.adj_close[row - 1]
        / bars.adj_close[row]
        * (bars.close[row] / bars.open[row] if at_open else 1),
        at_open=at_open,
        volatility=recent_volatility(returns, row),
        range=range_against_usual(bars, row),
        volume=against_usual(bars.volume, row),
        volume_since=against_usual(bars.volume, row, RULES["recentRows"]),
        log_range=math.log(bars.high[row] / bars.low[row]),
    )


def likeliest_split(jump: Jump) -> Split:
    when = "atOpen" if jump.at_open else "atClose"
    scale, real_jumps = SPLITS["miss"][when] * jump.volatility, SPLITS["realJumps"]
    ratios = np.concatenate([ROUND_RATIOS, [jump.ratio]])
    logs = np.log(ratios)
    least, density = SPLITS["otherRatios"]["reverse" if jump.size > 0 else "forward"]
    fits = SHARES * _student(jump.size + logs[:-1], 0, scale, SPLITS["miss"]["tails"])
    split = SPLITS["perDay"] * np.concatenate([fits, [density if abs(jump.size) > math.log(least) else 0]])
    real = real_jumps[when] / max(abs(jump.size), JUMP) ** real_jumps["power"]
    real += _student(jump.size, 0, scale, real_jumps["ordinaryTails"])
    volume, busy = SPLITS["volume"], 0.0
    if not math.isnan(jump.range):
        split *= _evidence(jump.range, SPLITS["range"]["split"])
        real *= _evidence(math.log(jump.log_range), SPLITS["range"]["real"])
        busy = volume["withRange"] * jump.range  # a wide day trades more, split or not
    if not math.isnan(jump.volume):
        in_money = _evidence(jump.volume - busy, volume["split"])
        in_shares = _evidence(jump.volume - busy - logs, volume["split"])
        split *= volume["countedInMoney"] * in_money + (1 - volume["countedInMoney"]) * in_shares
        real *= _evidence(jump.volume, volume["real"])
    best = int(split.argmax())
    return Split(float(ratios[best]), best < len(ROUND_RATIOS), math.log(split.sum() / real))


def is_sure(jump: Jump, split: Split, recent: bool) -> bool:
    """Whether a whole bar shows the split, or the price rose further than any does in a day.

    A recent jump sets the range, so there the volume must also have moved most of the way with the ratio.
    """
    scaled = jump.volume_since / math.log(split.ratio) > SPLITS["volume"]["recentShare"]
    more_shares = jump.volume > math.log(split.ratio) - SPLITS["volume"]["shortfall"] and (
        scaled or not recent
    )
    shown = jump.has_bar and more_shares and split.odds > SPLITS["sure"] and fits_ratio(jump, split)
    return shown or jump.size > math.log(SPLITS["sureRise"])


def fits_ratio(jump: Jump, split: Split) -> bool:
    """Whether a jump is near enough to a split's ratio to be undone.

    Crashes come in every size, so the less else there is to go by, the closer a round ratio must fit.
    """
    if jump.size > (0 if jump.has_bar else math.log(SPLITS["likelyRise"])):
        return True
    common = split.is_round and split.ratio not in SPLITS["rareRatios"]
    if not jump.has_bar:
        return common and _fits(jump, split, "close")
    if jump.volume >= math.log(split.ratio) / 2:
        return _fits(jump, split, "moreShares")
    return split.is_round and _fits(jump, split, "open" if common else "openRareRatio")


def crash_evidence(jump: Jump, bars: Bars, returns: Floats, row: int) -> float:
    """The log odds that the days around a fall add for a crash. It needs the 20 rows that follow.

    The terms are the volatility afterwards, a slide in the days before, and a day on which the S&P 500 fell
    over 5%. A rise gets none, since reverse splits come in just such bad times.
    """
    if jump.size > 0:
        return 0
    crash = SPLITS["crash"]
    rows, weight = crash["fallBefore"]
    evidence = weight * max(-returns[max(1, row - rows) : row].sum(), 0)
    evidence += crash["marketFall"] * (iso_date(bars.days[row]) in crash["marketFalls"])
    for rows, weight in crash["volatilityAfter"]:
        moves = np.minimum(np.abs(returns[row + 1 : row + 1 + rows]), JUMP)
        volatility = max(math.sqrt(moves.dot(moves) / rows), USUAL["leastMove"])
        evidence += weight * math.log(volatility / crash["ordinaryVolatility"])
    # A bar's range and volume have already told part of the same story.
    return float(evidence * (crash["shareWithBar"] if jump.has_bar else 1))


def _fits(jump: Jump, split: Split, evidence: str) -> bool:
    """Whether what the split leaves of the jump is within so many usual moves, and within a fixed size."""
    moves, size = SPLITS["within"][evidence]
    return bool(abs(jump.size + math.log(split.ratio)) < min(moves * jump.volatility, size))


def _evidence(value: Floats | float, shape: list[float]) -> Floats:
    return _student(value, shape[0], shape[1], SPLITS["evidenceTails"])


def _student(value: Floats | float, centre: float, scale: float, tails: float) -> Floats:
    """Student's t density. Its constant barely changes with the tails, so one stands for all."""
    density: Floats = 0.38 / scale * (1 + ((value - centre) / scale) ** 2 / tails) ** (-(tails + 1) / 2)
    return density
