"""Significance tests: whether a difference in loss, or a band's failure, is more than luck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import betainc, stdtr

from tickercast.judge.constants import (
    BAND_CHANCE,
    BAND_LEEWAY,
    BANDS,
    MIN_ORIGINS,
    NEGLIGIBLE_LOSS,
    SIGNIFICANCE,
    WATCHED_BANDS,
)
from tickercast.support.arrays import Floats, Ints


@dataclass(frozen=True)
class TTest:
    """A two-sided t-test of the model's loss less a baseline's."""

    origins: int
    p_value: float | None = None
    is_lower: bool = False

    @property
    def verdict(self) -> str:
        if self.p_value is None:
            return "too little data"
        if self.p_value >= SIGNIFICANCE:
            return "no different"
        return "better" if self.is_lower else "worse"

    def to_dict(self) -> dict[str, object]:
        return {"verdict": self.verdict, "p_value": self.p_value, "origins": self.origins}


Miscalibration = Literal["too narrow", "too wide"]


class BandFailure(NamedTuple):
    band: int
    fault: Miscalibration


def band_failure(coverage: Mapping[str, float], periods: int) -> BandFailure | None:
    """The first watched or unusual band that held too seldom, or else too often, for luck to explain.

    `coverage` may come from overlapping forecasts of many symbols. It is tested as a binomial share of just
    the separate `periods`, which can only overstate what luck could do.
    """
    faults: tuple[Miscalibration, Miscalibration] = "too narrow", "too wide"
    own = [int(band) for band in coverage if int(band) not in BANDS]
    for fault in faults:
        for band in [*(band for band in WATCHED_BANDS if str(band) in coverage), *own]:
            held, due = coverage[str(band)], band / 100
            share, due = (held, due) if fault == "too narrow" else (1 - held, 1 - due)
            count = share * periods
            if share < due - BAND_LEEWAY and betainc(periods - count, count + 1, 1 - due) < BAND_CHANCE:
                return BandFailure(band, fault)
    return None


def non_overlapping(starts: Ints, ends: Ints, forecasts: Floats) -> Ints:
    """The positions of the dates that are kept: each starts no sooner than the one before has ended.

    Overlapping outcomes share most of their days, and a test that counts them all finds skill in noise.
    Of all such choices this one keeps the most `forecasts`, so a stray symbol's dates crowd out no others.
    """
    following = np.searchsorted(starts, np.maximum(ends, starts + 1)).tolist()
    most = [0.0] * (len(starts) + 1)
    for position in reversed(range(len(starts))):
        most[position] = max(forecasts[position] + most[following[position]], most[position + 1])
    kept, position = [], 0
    while position < len(starts):
        if forecasts[position] + most[following[position]] == most[position]:
            kept.append(position)
            position = following[position]
        else:
            position += 1
    return np.array(kept, dtype=int)


def t_test(differences: Floats) -> TTest:
    count = len(differences)
    if count < MIN_ORIGINS:
        return TTest(count)
    mean = float(differences.mean())
    if abs(mean) < NEGLIGIBLE_LOSS:
        return TTest(count, 1.0)
    error = float(differences.std(ddof=1)) / count**0.5
    return TTest(count, float(2 * stdtr(count - 1, -abs(mean) / error)) if error else 0.0, mean < 0)


def mean_over_error(values: Floats, overlap: int) -> float:
    """The mean in standard errors: Newey and West's, for values that are alike within `overlap` rows."""
    sums = np.convolve(values - values.mean(), np.ones(overlap))
    return float(values.mean() / (np.sqrt(sums @ sums / overlap) / len(values) + NEGLIGIBLE_LOSS))


def diebold_mariano(differences: Floats, horizon: int) -> TTest:
    """Test one symbol's differences in loss from every day, allowing for the overlap of their outcomes.

    One symbol has so few separate periods that a test of those alone turns on which days start them.
    """
    periods, overlap = -(-len(differences) // horizon), 2 * horizon - 1
    if periods < MIN_ORIGINS:
        return TTest(periods)
    statistic = mean_over_error(differences, overlap)
    return TTest(periods, float(2 * stdtr(len(differences) // overlap - 1, -abs(statistic))), statistic < 0)


def against_both(first: TTest, second: TTest) -> TTest:
    """Join two tests: a model is better only if it beats both baselines, and worse if it loses to both."""
    if first.p_value is None or second.p_value is None:
        return first
    agree = first.is_lower == second.is_lower
    return TTest(first.origins, max(first.p_value, second.p_value) if agree else 1.0, first.is_lower)


def holm(tests: Sequence[TTest]) -> list[TTest]:
    """Raise the p-values of models judged together, so that trying many does not find a lucky one."""
    ranked = sorted((test.p_value, place) for place, test in enumerate(tests) if test.p_value is not None)
    corrected, floor = list(tests), 0.0
    for rank, (p_value, place) in enumerate(ranked):
        floor = max(floor, min(1.0, p_value * (len(ranked) - rank)))
        corrected[place] = TTest(tests[place].origins, floor, tests[place].is_lower)
    return corrected
