"""Score recorded forecasts against what then happened."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from functools import lru_cache
from itertools import compress, groupby

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.judge.constants import BANDS, MIN_ORIGINS, RECORD_HORIZONS
from tickercast.judge.losses import classify, covered
from tickercast.judge.outcomes import outcomes_of
from tickercast.judge.track_record import score_recorded
from tickercast.judge.verdicts import Miscalibration, band_failure, non_overlapping
from tickercast.ledger.storage import Json, RecordedForecast, Standing
from tickercast.prices.calendars import CALENDARS, close_time
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Bools, Floats, Ints

DRIFT_FORECASTS = 120
"""A drift is judged on at most this many of the latest forecasts, or as many more as make 20 periods."""
EARLIEST_CLOSE = time(3, 45, tzinfo=UTC)
"""Wellington's, in its summer."""


def standings(prices: Prices, entries: Sequence[RecordedForecast]) -> list[Standing]:
    """Each family's scores, from a symbol's entries."""
    entries = sorted(entries, key=lambda entry: (entry.family, entry.origin))
    return [_standing(prices, list(own)) for _, own in groupby(entries, lambda entry: entry.family)]


def outcomes(prices: Prices, entries: Sequence[RecordedForecast], horizon: int) -> Floats:
    """Log returns, with both ends from today's adjusted series, so that a later split changes nothing.

    NaN where the day is still to come, or had closed when the forecast was recorded.
    """
    return _moves(prices, *_rows_of(prices, entries), horizon)


def _rows_of(prices: Prices, entries: Sequence[RecordedForecast]) -> tuple[Ints, Ints]:
    """Each origin's row, or -1, and the first row that had not closed when the forecast was recorded."""
    starts = prices.dates.get_indexer(pd.DatetimeIndex([entry.origin for entry in entries]))
    first = starts.min(initial=len(prices), where=starts >= 0)
    closings = [_closing(prices.security.exchange, day) for day in prices.dates[first:].date]
    recorded = [entry.recorded_at.timestamp() for entry in entries]
    return starts, first + np.searchsorted(closings, recorded, side="right")


def _moves(prices: Prices, starts: Ints, first_open: Ints, horizon: int) -> Floats:
    ends, log_closes = starts + horizon, prices.log_closes
    counts = (starts >= 0) & (first_open <= ends) & (ends < len(prices))
    return np.where(counts, log_closes.take(ends, mode="clip") - log_closes[starts], np.nan)


def _standing(prices: Prices, entries: list[RecordedForecast]) -> Standing:
    """Score one family. Its versions may differ, so each horizon uses the entries that reach it."""
    horizons, faults, (starts, first_open) = [], set[Miscalibration](), _rows_of(prices, entries)
    for day in RECORD_HORIZONS:
        counted = [day in one.horizons and one.has_ranges == entries[-1].has_ranges for one in entries]
        if not (own := list(compress(entries, counted))):
            continue
        said = np.array([entry.at(day) for entry in own])
        moves = _moves(prices, starts, first_open, day)[counted]
        known = np.isfinite(moves)
        origins = starts[counted][known]
        if own[0].has_ranges:
            walk = np.outer([entry.walk_sigma for entry in own], NORMAL_SCORES) * day**0.5
            horizons.append({"horizon": day, **score_recorded(said, moves, walk)})
            faults |= _drift(covered(said[known], moves[known]), origins, day)
        else:
            horizons.append(_odds_scores(prices, origins, said[known], day))
    return Standing(
        model=entries[0].family,
        since=entries[0].recorded_at.date().isoformat(),
        recorded=len(entries),
        drift=min(faults, default=None),  # too narrow before too wide
        horizons=horizons,
    )


def _drift(held: Bools, origins: Ints, horizon: int) -> set[Miscalibration]:
    """Find whether the bands have lately been too narrow or too wide, by more than luck explains."""
    recent = slice(-max(DRIFT_FORECASTS, MIN_ORIGINS * horizon), None)
    held, origins = held[recent], origins[recent]
    if len(held) < MIN_ORIGINS:
        return set()
    periods = len(non_overlapping(origins, origins + horizon, np.ones(len(origins))))
    failure = band_failure(dict(zip(map(str, BANDS), held.mean(axis=0), strict=True)), periods)
    return {failure.fault} if failure else set()


def _odds_scores(prices: Prices, origins: Ints, odds: Floats, horizon: int) -> Json:
    """How often the likeliest of down, flat and up came, beside always guessing the commonest so far."""
    scores: Json = {"horizon": horizon, "forecasts": len(odds)}
    if len(odds):
        [followed] = outcomes_of(prices, origins, [horizon])
        classes = classify(followed.log_returns)
        scores["accuracy"] = float(np.mean(odds.argmax(axis=1) == classes))
        scores["past_accuracy"] = float(np.mean(followed.past_counts.argmax(axis=1) == classes))
    return scores


@lru_cache(maxsize=100_000)
def _closing(calendar: str, day: date) -> float:
    """When a day's trading ends, as a Unix time. An unknown exchange may be the first to close."""
    if calendar not in CALENDARS:
        return datetime.combine(day, EARLIEST_CLOSE).timestamp()
    return close_time(calendar, day).timestamp()
