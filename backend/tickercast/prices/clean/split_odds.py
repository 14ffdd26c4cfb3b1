"""Split or real move? Weigh one day's jump, from its own bar and the bars before it.

A split opens very near a round ratio of the last close, on a day of ordinary range, with volume scaled by
that ratio. A crash opens anywhere, swings widely and trades many times its usual volume.
"""

import math
from dataclasses import dataclass

import numpy as np

from tickercast.prices.clean.bars import RULES, Bars
from tickercast.support.arrays import Floats

SPLITS = RULES["splits"]
RATIOS = np.array([ratio for ratio, _ in SPLITS["forward"]] + [1 / ratio for ratio, _ in SPLITS["reverse"]])
PRIORS = SPLITS["perDay"] * np.array([share for _, share in SPLITS["forward"] + SPLITS["reverse"]])


@dataclass(frozen=True)
class Jump:
    size: float
    """The log move from the last close to the open, or to the close where the open is unknown."""
    at_open: bool
    usual_move: float
    range: float
    """Like `volume`, the log of the day's over the usual; NaN where unknown."""
    volume: float
    swing: float
    """The day's own log range."""


def measure_jump(bars: Bars, returns: Floats, row: int) -> Jump:
    before = slice(max(0, row - SPLITS["window"]), row)
    moves = returns[max(1, before.start) : row]
    moves = moves[np.abs(moves) < SPLITS["smallestJump"]]
    usual = math.sqrt((moves**2).mean()) if len(moves) >= 5 else SPLITS["usualMove"]["unknown"]
    # Some vendors fill an unknown open with the close, and then nothing is known of the morning.
    at_open = bool(
        bars.open[row] > 0 and not bars.open[row] == bars.close[row] == bars.high[row] == bars.low[row]
    )
    swings = np.log(bars.high[before.start : row + 1] / bars.low[before.start : row + 1])
    return Jump(
        size=returns[row] + (math.log(bars.open[row] / bars.close[row]) if at_open else 0),
        at_open=at_open,
        usual_move=max(usual, SPLITS["usualMove"]["least"]),
        range=_against_usual(swings),
        volume=_against_usual(bars.volume[before.start : row + 1]),
        swing=swings[-1],
    )


def likeliest_split(jump: Jump) -> tuple[float, float]:
    """The best ratio (new shares for each old one), and the log odds of a split against a real move."""
    when = "atOpen" if jump.at_open else "atClose"
    scale, real_jumps = SPLITS["miss"][when] * jump.usual_move, SPLITS["realJumps"]
    split = PRIORS * _student(jump.size + np.log(RATIOS), 0, scale, SPLITS["miss"]["tails"])
    real = real_jumps[when] / max(abs(jump.size), SPLITS["smallestJump"]) ** real_jumps["power"]
    real += _student(jump.size, 0, scale, real_jumps["ordinaryTails"])
    volume, busy = SPLITS["volume"], 0.0
    if not math.isnan(jump.range):
        split *= _evidence(jump.range, SPLITS["range"]["split"])
        real *= _evidence(math.log(jump.swing), SPLITS["range"]["real"])
        busy = volume["withRange"] * jump.range  # a wide day trades more, split or not
    if not math.isnan(jump.volume):
        in_money = _evidence(jump.volume - busy, volume["split"])
        in_shares = _evidence(jump.volume - busy - np.log(RATIOS), volume["split"])
        split *= volume["countedInMoney"] * in_money + (1 - volume["countedInMoney"]) * in_shares
        real *= _evidence(jump.volume, volume["real"])
    return float(RATIOS[split.argmax()]), math.log(split.sum() / real)


def _against_usual(values: Floats) -> float:
    """The log of the last value over the median of those before it."""
    earlier = values[:-1][values[:-1] > 0]
    return math.log(values[-1] / np.median(earlier)) if len(earlier) >= 3 and values[-1] > 0 else math.nan


def _evidence(value: Floats | float, shape: list[float]) -> Floats:
    return _student(value, shape[0], shape[1], SPLITS["evidenceTails"])


def _student(value: Floats | float, centre: float, scale: float, tails: float) -> Floats:
    """Student's t density. Its constant barely changes with the tails, so one stands for all."""
    density: Floats = 0.38 / scale * np.power(1 + ((value - centre) / scale) ** 2 / tails, -(tails + 1) / 2)
    return density
