"""B3's own end-of-day files. A year is downloaded once, kept, and topped up from the one-day files."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa

from tickercast.prices import store
from tickercast.prices.calendars import close_time, last_session
from tickercast.prices.history import History
from tickercast.prices.read import cotahist
from tickercast.sources.source import (
    ChangedFormError,
    Clock,
    OutageError,
    Source,
    UnknownSymbolError,
    check_online,
    utc_now,
)
from tickercast.sources.web import download
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, home
from tickercast.support.lazy import Lazy
from tickercast.support.progress import track

CALENDAR = "BVMF"
FIRST_YEAR = 1995
"""The first whole year in reais."""
YEARS = 5
MOST_DAY_FILES = 20
"""Further behind than this, the year's file is the smaller job."""
_LOOK_BACK = timedelta(days=31)
"""A refresh reads this far back, so that a day which came late is still taken in."""
_WHOLE = "whole"
"""Marks the kept quotes of a year that had ended when its file was downloaded."""
_CHUNK = 1024**2


class UnreadableError(OutageError):
    """B3 answers with a web page for a file that it has not made yet."""


class B3(Source):
    name = "b3"
    usual_address = "https://bvmf.bmfbovespa.com.br/InstDados/SerHist"
    pause = 2.0

    def __init__(self, address: str | None = None, now: Clock = utc_now, since: int | None = None) -> None:
        super().__init__(address, now)
        self.last_session = last_session(CALENDAR, now())
        if since and not FIRST_YEAR <= since <= self.last_session.year:
            raise TickercastError(
                f"Choose a year from {FIRST_YEAR} to {self.last_session.year}, not {since}."
            )
        self.since = since
        self._years: dict[int, pd.DataFrame | None] = {}
        self._histories: dict[int, Lazy[History]] = {}

    def history(self, symbol: str) -> History:
        """A symbol that was fetched before needs only the years since."""
        found = _stored(symbol)
        reached = found and found.fetched_at and found.last
        return self._history(symbol, (reached - _LOOK_BACK).year if reached else self._usual_year)

    def whole_history(self, symbol: str) -> History:
        found = _stored(symbol)
        first = max(found.first.year, FIRST_YEAR) if found and found.first else self._usual_year
        return self._history(symbol, min(first, self._usual_year))

    @property
    def _usual_year(self) -> int:
        return int(self.last_session.year) - YEARS + 1

    def _history(self, symbol: str, year: int) -> History:
        since = self.since or year
        if since not in self._histories:
            self._histories[since] = cotahist.histories(self.quotes(since))
        code, histories = symbol.removesuffix(".SA"), self._histories[since]
        if code not in histories:
            raise UnknownSymbolError(
                f"B3 has no cash-market quotes for {code} since {since}: the symbol is unknown or delisted."
            )
        return replace(histories[code], symbol=symbol)

    def rest(self) -> None:
        """Symbols come out of the same files, so there is nobody to be polite to between them."""

    def ranking(self) -> pd.DataFrame:
        """The most traded symbols of the last twelve months that there are quotes for."""
        quotes = self.quotes(max(self.since or 0, self.last_session.year - 1))
        return cotahist.ranking(quotes[quotes["date"] > quotes["date"].max() - pd.DateOffset(years=1)])

    def quotes(self, since: int) -> pd.DataFrame:
        check_online(self.address)
        years = range(since, self.last_session.year + 1)
        for year in years:
            if year not in self._years:
                self._years[year] = self._year(year)
        found = [quotes for year in years if (quotes := self._years[year]) is not None]
        if not found:
            raise ChangedFormError(
                f"B3 has no yearly files since {since} at {self.address}. They may have moved: download "
                "them from B3's site and import them."
            )
        return pd.concat(found, ignore_index=True)

    def _year(self, year: int) -> pd.DataFrame | None:
        path = home() / "cache" / "b3-format-1" / f"{year}.parquet"
        kept = _read_kept(path)
        quotes = kept if kept is None or kept.attrs.get(_WHOLE) else self._topped_up(kept, year)
        if quotes is None:
            whole = self._download(f"COTAHIST_A{year}.ZIP")
            if whole is not None:
                whole.attrs[_WHOLE] = bool(year < self.last_session.year)
            quotes = kept if whole is None else whole
        if quotes is not None and quotes is not kept and len(quotes):
            with suppress(OSError), atomically(path) as draft:  # a full disk costs only the next download
                quotes.to_parquet(draft, write_page_checksum=True)
        return quotes

    def _topped_up(self, kept: pd.DataFrame, year: int) -> pd.DataFrame | None:
        """A year's cached quotes, brought up to date from one-day files.

        None where one-day files won't do: too many are needed, or any but the latest is missing.
        """
        days = self._sessions_after(kept["date"].max(), year)
        if len(days) > MOST_DAY_FILES:
            return None
        parts = [kept]
        for day in days:
            part = None
            with suppress(UnreadableError):
                part = self._download(f"COTAHIST_D{day:%d%m%Y}.ZIP")
            if part is not None:
                parts.append(part)
            elif day != self.last_session:
                return None
        return pd.concat(parts, ignore_index=True) if len(parts) > 1 else kept

    def _sessions_after(self, known: pd.Timestamp, year: int) -> list[date]:
        days: list[date] = []
        day = min(self.last_session, last_session(CALENDAR, pd.Timestamp(year + 1, 1, 1)))
        while day > known and len(days) <= MOST_DAY_FILES:
            days.insert(0, day)
            day = last_session(CALENDAR, close_time(CALENDAR, day) - pd.Timedelta(hours=1))
        return days

    def _download(self, name: str) -> pd.DataFrame | None:
        """The quotes in one of B3's files, or None if it has no such file."""
        with TemporaryDirectory() as folder:
            path = Path(folder, name)
            try:
                with download("B3", f"{self.address}/{name}") as reply:
                    if reply is None:
                        return None
                    chunks = -(-int(reply.headers.get("Content-Length", 0)) // _CHUNK)
                    with path.open("wb") as file:
                        file.writelines(track(reply.iter_content(_CHUNK), f"{name} (MB)", chunks))
            except OSError as error:
                raise TickercastError(f"{name} could not be saved in {folder}: {error.strerror}.") from error
            try:
                return cotahist.read_quotes(path)
            except TickercastError as error:
                raise UnreadableError(f"What B3 sent cannot be read. {error}") from error


def _stored(symbol: str) -> store.StoredSymbol | None:
    found = store.entry_or_problem(symbol)
    return found if found.source == B3.name else None


def _read_kept(path: Path) -> pd.DataFrame | None:
    try:
        return pd.read_parquet(path, page_checksum_verification=True)
    except (OSError, pa.ArrowException):
        return None
