"""Recorded forecasts against what then happened."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from functools import lru_cache
from itertools import groupby

import numpy as np
import pandas as pd
from scipy.special import bdtr

from tickercast.forecasts.contract import LEVELS, NORMAL_SCORES
from tickercast.judge import score_recorded
from tickercast.judge.losses import classify, covered
from tickercast.judge.outcomes import outcomes_of
from tickercast.judge.rules import BANDS, HORIZONS
from tickercast.ledger.book import Entry, Json
from tickercast.prices.calendars import CALENDARS, close_time
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Bools, Floats

WATCHED_BAND = 90
DRIFT_DAYS = range(20, 121)
"""How few and how many of the latest one-day forecasts a drift is judged on. These never overlap."""
DRIFT_CHANCE = 0.005
"""Strict, since a site watches many symbols every night."""
EARLIEST_CLOSE = time(3, 45, tzinfo=UTC)
"""Wellington's, in its summer."""


def standings(prices: Prices, entries: Sequence[Entry]) -> list[Json]:
    """Each family's scores, from a symbol's entries in the book's order."""
    return [_standing(prices, list(own)) for _, own in groupby(entries, lambda entry: entry.family)]


def outcomes(prices: Prices, entries: Sequence[Entry], horizon: int) -> Floats:
    """Log returns, with both ends from today's adjusted series, so that a later split changes nothing.

    NaN where the day is still to come, or had closed when the forecast was recorded.
    """
    starts = prices.dates.get_indexer(pd.DatetimeIndex([entry.origin for entry in entries]))
    log_closes, days = prices.log_closes, prices.dates.to_numpy("datetime64[D]")
    found = np.full(len(entries), np.nan)
    for place in np.flatnonzero((starts >= 0) & (starts + horizon < len(prices))):
        start, end = starts[place], starts[place] + horizon
        if entries[place].recorded_at < _closing(prices.calendar, days[end].item()):
            found[place] = log_closes[end] - log_closes[start]
    return found


def has_ranges(entry: Entry) -> bool:
    return bool(entry.outputs.shape[1] == len(LEVELS))


def drift(held: Bools) -> str | None:
    """Whether the watched band has lately held too seldom or too often to be luck."""
    recent = held[-DRIFT_DAYS[-1] :]
    if len(recent) not in DRIFT_DAYS:
        return None
    hits, share = int(recent.sum()), WATCHED_BAND / 100
    if bdtr(hits, len(recent), share) < DRIFT_CHANCE / 2:
        return "too narrow"
    return "too wide" if bdtr(len(recent) - hits, len(recent), 1 - share) < DRIFT_CHANCE / 2 else None


def _standing(prices: Prices, entries: list[Entry]) -> Json:
    about = {
        "model": entries[0].family,
        "since": entries[0].recorded_at.date().isoformat(),
        "recorded": len(entries),
    }
    outputs = np.stack([entry.outputs for entry in entries])
    happened = {day: outcomes(prices, entries, day) for day in HORIZONS if day <= outputs.shape[1]}
    known = np.isfinite(happened[1])
    if not has_ranges(entries[0]):
        origins = pd.DatetimeIndex([entry.origin for entry in entries])[known]
        return about | {"drift": None, "horizons": [_odds_scores(prices, origins, outputs[known, 0])]}
    walk = np.outer([entry.walk_spread for entry in entries], NORMAL_SCORES)
    held = covered(outputs[:, 0], happened[1])[known, BANDS.index(WATCHED_BAND)]
    horizons = [
        {"horizon": day, **score_recorded(outputs[:, day - 1], moves, walk * day**0.5)}
        for day, moves in happened.items()
    ]
    return about | {"drift": drift(held), "horizons": horizons}


def _odds_scores(prices: Prices, origins: pd.DatetimeIndex, odds: Floats) -> Json:
    """How often the likeliest of down, flat and up came, beside always guessing the commonest so far."""
    scores: Json = {"horizon": 1, "forecasts": len(odds)}
    if len(odds):
        [followed] = outcomes_of(prices, prices.dates.get_indexer(origins), [1])
        classes = classify(followed.log_returns)
        scores["accuracy"] = float(np.mean(odds.argmax(axis=1) == classes))
        scores["past_accuracy"] = float(np.mean(followed.past_counts.argmax(axis=1) == classes))
    return scores


@lru_cache(maxsize=100_000)
def _closing(calendar: str, day: date) -> datetime:
    """An unknown exchange may be the first in the world to close."""
    if calendar not in CALENDARS:
        return datetime.combine(day, EARLIEST_CLOSE)
    return close_time(calendar, day).to_pydatetime()
