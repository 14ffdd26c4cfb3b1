"""Many symbols' rows as one pool, from which batches are drawn with columns, history and dates hidden."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator

from tickercast.forecasts.contract import MIN_ROWS, MISSING
from tickercast.forecasts.inputs import ModelInputs
from tickercast.forecasts.signature import WEEKDAYS
from tickercast.forecasts.windows import CLOSE, HIGH, LOW, OPEN, OWN_CHANNELS, VOLUME, log_bars, with_holidays
from tickercast.networks.pretrained.days import NEAR, YEAR
from tickercast.networks.volatility import HISTORY
from tickercast.prices.calendars import day_numbers
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.training.simulating import KINDS, simulate

Inputs = dict[str, Floats]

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
SHORT_HISTORY, NO_CALENDAR = 0.1, 0.02
NO_DATES, NEXT_DATE_ONLY, PAST_DATES_ONLY, RANGED_DATE = 0.3, 0.2, 0.03, 0.08
"""The shares of examples with report dates that keep only what people often have of them."""
RANGE_DAYS = 5
DATED_WEIGHT = 1.5
"""A row of a symbol with report dates is drawn this much more often, since they are few."""


class Pool:
    """Real symbols, each of more than `MIN_ROWS` rows, and the series simulated from them."""

    def __init__(self, symbols: Sequence[Prices], random: Generator) -> None:
        self.last_date = max(prices.dates[-1] for prices in symbols)
        self.real_rows = sum(len(prices) - MIN_ROWS for prices in symbols)
        self._past: list[Floats] = []
        self._ahead: list[Floats] = []
        real = [self._add(prices, MIN_ROWS - 1) for prices in symbols]
        weights = np.repeat(
            [DATED_WEIGHT if one.security.earnings else 1 for one in symbols], [len(x) for x in real]
        )
        origins, chances = [*real], [weights / weights.sum() * (1 - sum(kind.share for kind in KINDS))]
        for kind in KINDS:
            made = [self._add(one.prices, one.first_origin) for one in simulate(kind, symbols, random)]
            count = sum(map(len, made))
            origins += made
            chances.append(np.full(count, kind.share / max(count, 1)))
        self._origins, self._odds = np.concatenate(origins), np.concatenate(chances).cumsum()
        self._past_windows = _windows(self._past, HISTORY)
        self._ahead_windows = _windows(self._ahead, 1 + YEAR)

    def draw(self, count: int, random: Generator) -> tuple[Inputs, Floats]:
        """Random examples as `examples` gives them, with parts hidden."""
        inputs, returns = self.examples(self._odds.searchsorted(random.random(count) * self._odds[-1]))
        _hide_columns(inputs[WEEKDAYS])
        _hide_history(inputs, random)
        _hide_dates(inputs, random)
        return inputs, returns

    def examples(self, chosen: Ints) -> tuple[Inputs, Floats]:
        """What `ModelInputs` gives, for any symbols, and each coming day's return, NaN if unknown."""
        places, rows = self._origins[chosen].T
        ahead = self._ahead_windows[rows]
        returns, reports = ahead[:, 0, 1:], ahead[:, 1, 1:]
        calendar = ahead[:, 2:, 1 : 1 + NEAR].copy()
        calendar[:, 0] -= ahead[:, 2, :1]
        return {
            WEEKDAYS: self._past_windows[places, :OWN_CHANNELS],
            "past_reports": self._past_windows[places, OWN_CHANNELS],
            "coming_reports": reports * (reports.cumsum(axis=1) < 1.01),
            "report_time": np.full((len(rows), 1), MISSING, np.float32),
            "calendar": calendar,
        }, returns

    def _add(self, prices: Prices, first_origin: int) -> Ints:
        """Keep a series, and give (origins, 2): where each origin's past and future lie in the pool."""
        dates, every_row = prices.dates, np.arange(len(prices))
        shares = ModelInputs(prices, {WEEKDAYS: [OWN_CHANNELS, 1], "past_reports": [1]}).at(every_row)
        reports = shares["past_reports"][:, 0]
        spaced, places = with_holidays(np.vstack([log_bars(prices), reports]), day_numbers(dates))
        past = np.pad(spaced, ((0, 0), (HISTORY - 1, 0)), constant_values=MISSING)
        past[OWN_CHANNELS] = past[OWN_CHANNELS].clip(0)
        returns = np.diff(prices.log_closes, prepend=np.nan)
        by_row = np.array([returns, reports, places, dates.day_of_week, dates.day, dates.month], np.float32)
        beyond = np.array([np.nan, 0, *[MISSING] * 4], np.float32)[:, None].repeat(YEAR, axis=1)
        starts = [sum(part.shape[1] for part in parts) for parts in (self._past, self._ahead)]
        self._past.append(past)
        self._ahead.append(np.hstack([by_row, beyond]))
        origins: Ints = (np.column_stack([places, every_row]) + starts)[first_origin:-1]
        return origins


def _windows(parts: list[Floats], days: int) -> Floats:
    """Series (channels, any) -> one view (starts, channels, days). The parts are let go."""
    joined = np.hstack(parts)
    parts.clear()
    return sliding_window_view(joined, days, axis=1).transpose(1, 0, 2)


def _hide_columns(bars: Floats) -> None:
    done = round(len(bars) * ONE_PRICE_A_DAY)
    bars[:done, :CLOSE], bars[:done, VOLUME] = bars[:done, CLOSE, None], MISSING
    for columns, share in HIDDEN_COLUMNS.items():
        start, done = done, done + round(len(bars) * share)
        bars[start:done, columns] = MISSING


def _hide_history(inputs: Inputs, random: Generator) -> None:
    for example in np.flatnonzero(random.random(len(inputs[WEEKDAYS])) < SHORT_HISTORY):
        kept = int(np.exp(random.uniform(np.log(MIN_ROWS - 1), np.log(HISTORY))))
        inputs[WEEKDAYS][example, :, :-kept], inputs["past_reports"][example, :-kept] = MISSING, 0


def _hide_dates(inputs: Inputs, random: Generator) -> None:
    past, coming = inputs["past_reports"], inputs["coming_reports"]
    known, ranged, no_calendar = random.random((3, len(past)))
    past[known < NO_DATES + NEXT_DATE_ONLY] = 0
    coming[(known < NO_DATES) | (known > 1 - PAST_DATES_ONLY)] = 0
    for example in np.flatnonzero((ranged < RANGED_DATE) & coming.any(axis=1)):
        spread = np.convolve(coming[example], np.full(RANGE_DAYS, 1 / RANGE_DAYS))
        coming[example] = spread[random.integers(RANGE_DAYS) :][:YEAR]
    inputs["calendar"][no_calendar < NO_CALENDAR] = MISSING
