"""A model's inputs, by the names on its card. Each holds only what was known at its origin."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from tickercast.forecasts.contract import MIN_ROWS, MISSING
from tickercast.forecasts.signature import BARS, WEEKDAYS, Shapes
from tickercast.forecasts.windows import log_bars, weekday_places, weekday_steps, windows, with_holidays
from tickercast.prices.calendars import DatesAhead, dates_ahead, day_numbers, weekdays
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError

TIMES_OF_DAY = {"before": 0, "after": 1, "unknown": MISSING}


class ModelInputs:
    """One symbol's inputs, for any origins from the row `first` on."""

    def __init__(
        self, prices: Prices, shapes: Shapes, extras: Sequence[ExtraSeries] = (), first: int = 0
    ) -> None:
        if unknown := shapes.keys() - _BUILDERS.keys():
            raise TickercastError(
                f"This model takes an input, {min(unknown)}, of a newer tickercast. Upgrade to use it."
            )
        self._shapes, self._prices = shapes, prices
        self._first, self._days = first, day_numbers(prices.dates)
        window = shapes.get(WEEKDAYS, shapes.get(BARS, [0]))[-1]
        self._unseen = max(first - window, 0)
        bars = log_bars(prices, extras, self._unseen)
        self._places: Ints = np.arange(bars.shape[1])
        if WEEKDAYS in shapes:
            bars, self._places = with_holidays(bars, self._days[self._unseen :])
        self._bar_windows = windows(bars, window)

    def at(self, origins: Ints) -> dict[str, Floats]:
        """Each input for these rows, batch first, as 32-bit floats."""
        return {
            name: _BUILDERS[name](self, origins, shape[-1]).astype(np.float32, copy=False)
            for name, shape in self._shapes.items()
        }

    def _bars(self, origins: Ints, _: int) -> Floats:
        recent: Floats = self._bar_windows[self._places[origins - self._unseen]]
        return recent

    def _past_earnings(self, origins: Ints, window: int) -> Floats:
        """Each day's share of a report, place for place with the bars."""
        if not self._prices.security.earnings:
            return np.zeros((len(origins), window), np.float32)
        spaced = np.zeros((1, self._places[-1] + 1), np.float32)
        spaced[0, self._places] = self._earnings_shares[self._unseen : len(self._days)]
        recent: Floats = windows(spaced, window, padding=0)[self._places[origins - self._unseen], 0]
        return recent

    def _next_earnings(self, origins: Ints, days: int) -> Floats:
        """Each coming day's share of the next report. Later ones had not been announced at the origin."""
        shares = np.zeros((len(origins), days), np.float32)
        if not self._prices.security.earnings:
            return shares
        firsts, lasts = self._earnings_days
        following = np.searchsorted(lasts, self._days[origins], side="right")
        if (rows := np.flatnonzero(following < len(lasts))).size:
            reports = following[rows]
            start, stop = _spans(self._sessions, firsts[reports], lasts[reports])
            coming = self._next_sessions(origins[rows])[:, None] + np.arange(days)
            within = (start[:, None] <= coming) & (coming < stop[:, None])
            shares[rows] = within / self._earnings_lengths[reports, None]
        return shares

    def _time_of_day(self, origins: Ints, _: int) -> Floats:
        """The time of day of the first earnings on or after the origin.

        Those on a day without trading come before the next session, whatever their time.
        """
        times = np.full((len(origins), 1), MISSING, np.float32)
        if not (earnings := self._prices.security.earnings):
            return times
        (firsts, lasts), days = self._earnings_days, self._days[origins]
        following = np.searchsorted(lasts, days)
        rows = np.flatnonzero(following < len(lasts))
        first, last = firsts[following[rows]], lasts[following[rows]]
        session = self._sessions.take(self._sessions.searchsorted(first), mode="clip")
        stated = np.array([TIMES_OF_DAY[date.time] for date in earnings])[following[rows]]
        times[rows, 0] = np.where((first > days[rows]) & (session > last), TIMES_OF_DAY["before"], stated)
        return times

    def _calendar(self, origins: Ints, days: int) -> Floats:
        """For each coming day: its place after the origin in weekdays, its weekday, day and month."""
        start = self._next_sessions(origins)
        calendar: Floats = _calendar_windows(self._ahead, days)[start]
        first_places = weekday_steps(self._days[origins], self._sessions[start])
        calendar[:, 0] += first_places[:, None] - calendar[:, 0, :1]
        return calendar

    @cached_property
    def _ahead(self) -> DatesAhead:
        """The trading days after the first origin, by the calendar. The rows would give a halt away."""
        known = self._prices.head(max(self._first + 1, MIN_ROWS))
        ahead = max(self._shapes.get(name, [1])[-1] for name in ("coming_reports", "calendar"))
        return dates_ahead(known, int(self._days[-1] - self._days[len(known) - 1] + ahead))

    @cached_property
    def _sessions(self) -> Ints:
        return day_numbers(self._ahead.dates)

    def _next_sessions(self, origins: Ints) -> Ints:
        return self._sessions.searchsorted(self._days[origins], side="right")

    @cached_property
    def _earnings_days(self) -> tuple[Ints, Ints]:
        """The first and the last day on which each report may fall."""
        spans = [(report.first, report.last) for report in self._prices.security.earnings]
        firsts, lasts = np.array(spans, "datetime64[D]").reshape(-1, 2).astype(np.int64).T
        return firsts, lasts

    @cached_property
    def _earnings_lengths(self) -> Ints:
        """The trading days that each report is shared among."""
        timeline = np.concatenate([self._days, self._sessions[self._sessions > self._days[-1]]])
        start, stop = _spans(timeline, *self._earnings_days)
        return stop - start

    @cached_property
    def _earnings_shares(self) -> Floats:
        shares, (firsts, lasts) = np.zeros(len(self._days)), self._earnings_days
        starts, stops = _spans(self._days, firsts, lasts)
        for report in np.flatnonzero(lasts >= self._days[0]):
            shares[starts[report] : stops[report]] = 1 / self._earnings_lengths[report]
        return shares


@lru_cache(maxsize=64)
def _calendar_windows(ahead: DatesAhead, days: int) -> Floats:
    """(sessions, 4, days): from each session on, the place in weekdays, the weekday, day and month."""
    sessions = day_numbers(ahead.dates)
    facts = weekday_places(sessions), weekdays(sessions), ahead.dates.day, ahead.dates.month
    return windows(np.array(facts, np.float32), days)[days - 1 :]


def _spans(days: Ints, firsts: Ints, lasts: Ints) -> tuple[Ints, Ints]:
    """Where each range starts and stops among `days`. One that holds none of them takes the day after."""
    start = np.searchsorted(days, firsts)
    return start, np.maximum(np.searchsorted(days, lasts, side="right"), start + 1)


_BUILDERS: dict[str, Callable[[ModelInputs, Ints, int], Floats]] = {
    BARS: ModelInputs._bars,
    WEEKDAYS: ModelInputs._bars,
    "past_reports": ModelInputs._past_earnings,
    "coming_reports": ModelInputs._next_earnings,
    "report_time": ModelInputs._time_of_day,
    "calendar": ModelInputs._calendar,
}
