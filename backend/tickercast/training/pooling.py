"""Many symbols' rows as one pool, from which runs of days are drawn with parts hidden."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from numpy.typing import NDArray

from tickercast.forecasts.contract import MIN_ROWS, MISSING
from tickercast.forecasts.inputs import ModelInputs
from tickercast.forecasts.signature import WEEKDAYS
from tickercast.forecasts.windows import CLOSE, HIGH, LOW, OPEN, OWN_CHANNELS, VOLUME, log_bars, with_holidays
from tickercast.networks.pretrained.days import NEAR, WINDOW, YEAR
from tickercast.prices.calendars import day_numbers
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.training.simulating import KINDS, simulate

Inputs = dict[str, Floats]

RUN = 8
"""The neighbouring weekdays whose features are made in one pass. They share most of their outcomes, so longer
runs, though quicker, leave the last steps of a fit with too few separate periods."""
HIDDEN_COLUMNS = {
    (OPEN, HIGH, LOW, VOLUME): 0.14,
    (OPEN, HIGH, LOW): 0.05,
    (HIGH, LOW, VOLUME): 0.015,
    (HIGH, LOW): 0.02,
    (OPEN, VOLUME): 0.015,
    (OPEN,): 0.02,
    (VOLUME,): 0.04,
}
"""The shares of examples that are made to look like the poorer files that people have."""
ONE_PRICE_A_DAY = 0.02
"""Funds' files repeat the close in every column."""
SHORT_HISTORY, NO_CALENDAR = 0.15, 0.02
NO_DATES, NEXT_DATE_ONLY, PAST_DATES_ONLY, RANGED_DATE = 0.3, 0.2, 0.03, 0.08
"""The shares of examples with earnings dates that keep only what people often have of them."""
RANGE_DAYS = 5
DATED_WEIGHT = 1.5
"""A row of a symbol with earnings dates is drawn this much more often, since they are few."""


class Runs(NamedTuple):
    """Runs of `RUN` neighbouring weekdays, and the examples in them."""

    windows: Inputs
    """The inputs that end with each run."""
    rows: Ints
    """Each example's row among the forecasts from all of the runs' days."""
    origins: Ints
    """Each example's place in the pool."""
    has_next_date: NDArray[np.bool_]
    """Whether each example may know the date of its next earnings."""


class Pool:
    """Real symbols, each of more than `MIN_ROWS` rows, and the series simulated from them."""

    def __init__(self, symbols: Sequence[Prices], random: Generator) -> None:
        self.last_date = max(prices.dates[-1] for prices in symbols)
        self._past: list[Floats] = []
        self._ahead: list[Floats] = []
        real = [self._add(prices, MIN_ROWS - 1) for prices in symbols]
        runs = [*real]
        weights = [
            np.full(len(one), DATED_WEIGHT if prices.security.earnings else 1.0)
            for prices, one in zip(symbols, real, strict=True)
        ]
        whole = sum(map(_count, real, weights)) / (1 - sum(kind.share for kind in KINDS))
        for kind in KINDS:
            made = [self._add(one.prices, one.first_origin) for one in simulate(kind, symbols, random)]
            runs += made
            count = sum(map(_count, made))
            weights += [np.full(len(one), kind.share * whole / count) for one in made]
        self._runs, self._weights = np.concatenate(runs), np.concatenate(weights)
        self._past_windows = _windows(self._past, WINDOW + RUN - 1)
        self._ahead_windows = _windows(self._ahead, 1 + YEAR)

    def epoch(self, random: Generator) -> Ints:
        """The runs of one pass over the pool, shuffled. Each comes as often as its weight, on average."""
        repeats = (self._weights + random.random(len(self._weights))).astype(int)
        return random.permutation(np.repeat(np.arange(len(repeats)), repeats))

    def examples_in(self, chosen: Ints) -> int:
        return int(_count(self._runs[chosen]))

    def runs(self, chosen: Ints) -> Runs:
        starts, origins = self._runs[chosen, 0], self._runs[chosen, 1:].ravel()
        windows = {
            WEEKDAYS: self._past_windows[starts, :OWN_CHANNELS],
            "past_reports": self._past_windows[starts, OWN_CHANNELS],
        }
        rows = np.flatnonzero(origins >= 0)
        return Runs(windows, rows, origins[rows], np.ones(len(rows), bool))

    def ahead(self, origins: Ints) -> tuple[Inputs, Floats]:
        """The examples' other inputs, and each coming day's log return, NaN if unknown."""
        ahead = self._ahead_windows
        earnings, calendar = ahead[origins, 1, 1:], ahead[origins, 2:, : 1 + NEAR]
        calendar[:, 0] -= calendar[:, 0, :1]
        return {
            "coming_reports": earnings * (earnings.cumsum(axis=1) < 1.01),
            "report_time": np.full((len(origins), 1), MISSING, np.float32),
            "calendar": calendar[:, :, 1:],
        }, ahead[origins, 0, 1:]

    def _add(self, prices: Prices, first_origin: int) -> Ints:
        """Keep a series, and give its runs as (runs, 1 + RUN).

        Each has the place where its window starts, and then each day's row, or -1 where it is no example.
        """
        dates, every_row = prices.dates, np.arange(len(prices))
        shares = ModelInputs(prices, {WEEKDAYS: [OWN_CHANNELS, 1], "past_reports": [1]}).at(every_row)
        earnings = shares["past_reports"][:, 0]
        spaced, places = with_holidays(np.vstack([log_bars(prices), earnings]), day_numbers(dates))
        past = np.pad(spaced, ((0, 0), (WINDOW - 1, RUN)), constant_values=MISSING)
        past[OWN_CHANNELS] = past[OWN_CHANNELS].clip(0)
        returns = np.diff(prices.log_closes, prepend=np.nan)
        by_row = np.array([returns, earnings, places, dates.day_of_week, dates.day, dates.month], np.float32)
        beyond = np.array([np.nan, 0, *[MISSING] * 4], np.float32)[:, None].repeat(YEAR, axis=1)
        first_place, first_row = (sum(part.shape[1] for part in parts) for parts in (self._past, self._ahead))
        self._past.append(past)
        self._ahead.append(np.hstack([by_row, beyond]))

        rows = np.full(places[-1] + RUN, -1)
        rows[places[first_origin:-1]] = first_row + every_row[first_origin:-1]
        starts = np.arange(places[first_origin], places[-1], RUN)
        return np.column_stack([first_place + starts, rows[starts[:, None] + np.arange(RUN)]])


def _count(runs: Ints, weights: Floats | float = 1.0) -> float:
    """The examples in these runs, each as often as its run's weight."""
    return float(((runs[:, 1:] >= 0).sum(axis=1) * weights).sum())


def _windows(parts: list[Floats], days: int) -> Floats:
    """Series (channels, any) -> one view (starts, channels, days). The parts are let go."""
    joined = np.hstack(parts)
    parts.clear()
    return sliding_window_view(joined, days, axis=1).transpose(1, 0, 2)


def hide_from_runs(runs: Runs, random: Generator) -> None:
    """Hide columns, early history and earnings dates at random, as people's files lack them."""
    bars, past_earnings = runs.windows.values()
    one_price, short, known = random.random((3, len(bars)))
    for run in np.flatnonzero(one_price < ONE_PRICE_A_DAY):
        bars[run, :CLOSE], bars[run, VOLUME] = bars[run, CLOSE], MISSING
    for columns, share in HIDDEN_COLUMNS.items():
        bars[np.flatnonzero(random.random(len(bars)) < share)[:, None], columns] = MISSING
    for run in np.flatnonzero(short < SHORT_HISTORY):
        hidden = WINDOW - int(np.exp(random.uniform(np.log(MIN_ROWS - 1), np.log(WINDOW))))
        bars[run, :, :hidden], past_earnings[run, :hidden] = MISSING, 0
    past_earnings[known < NO_DATES + NEXT_DATE_ONLY] = 0
    runs.has_next_date[((known < NO_DATES) | (known > 1 - PAST_DATES_ONLY))[runs.rows // RUN]] = False


def hide_from_examples(inputs: Inputs, has_next_date: NDArray[np.bool_], random: Generator) -> None:
    """Hide the next earnings date or blur it into a range, and now and then hide the calendar."""
    coming = inputs["coming_reports"]
    coming[~has_next_date] = 0
    ranged, no_calendar = random.random((2, len(coming)))
    for example in np.flatnonzero((ranged < RANGED_DATE) & coming.any(axis=1)):
        blurred = np.convolve(coming[example], np.full(RANGE_DAYS, 1 / RANGE_DAYS))
        coming[example] = blurred[random.integers(RANGE_DAYS) :][:YEAR]
    inputs["calendar"][no_calendar < NO_CALENDAR] = MISSING
