"""B3's own end-of-day files. A year is downloaded once, kept, and topped up from the one-day files."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import requests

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
    check_status,
    no_network,
    utc_now,
)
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
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; tickercast)"}  # Python's own is refused
_CHUNK = 1024**2


class B3(Source):
    name = "b3"
    usual_address = "https://bvmf.bmfbovespa.com.br/InstDados/SerHist"
    pause = 2.0
    rewrites_the_past = False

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
        since = self.since or _year_reached(symbol) or self.last_session.year - YEARS + 1
        if since not in self._histories:
            self._histories[since] = cotahist.histories(self.quotes(since))
        code, histories = symbol.removesuffix(".SA"), self._histories[since]
        if code not in histories:
            raise UnknownSymbolError(
                f"B3 has no cash-market quotes for {code} since {since}: the symbol is unknown or "
                "delisted. `tickercast rank` lists the most traded."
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
                "them from B3's site and use `tickercast import`."
            )
        return pd.concat(found, ignore_index=True)

    def _year(self, year: int) -> pd.DataFrame | None:
        path = home() / "cache" / "b3-format-1" / f"{year}.parquet"
        kept = _read_kept(path)
        quotes = None if kept is None else self._topped_up(kept, year)
        if quotes is None:
            whole = self._download(f"COTAHIST_A{year}.ZIP")
            quotes = kept if whole is None else whole
        if quotes is not None and quotes is not kept and len(quotes):
            with suppress(OSError), atomically(path) as draft:  # a full disk costs only the next download
                quotes.to_parquet(draft, write_page_checksum=True)
        return quotes

    def _topped_up(self, kept: pd.DataFrame, year: int) -> pd.DataFrame | None:
        """None where one-day files won't do: too many are needed, or one is missing before the last."""
        days = self._sessions_after(kept["date"].max(), year)
        if len(days) > MOST_DAY_FILES:
            return None
        parts = [kept]
        for day in days:
            if (part := self._download(f"COTAHIST_D{day:%d%m%Y}.ZIP")) is not None:
                parts.append(part)
            elif day != days[-1]:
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
        """None if B3 has no such file."""
        with TemporaryDirectory() as folder:
            path = Path(folder, name)
            try:
                with requests.get(
                    f"{self.address}/{name}", headers=_HEADERS, stream=True, timeout=60
                ) as reply:
                    check_status("B3", reply.status_code)
                    if reply.status_code == 404:
                        return None
                    chunks = -(-int(reply.headers.get("Content-Length", 0)) // _CHUNK)
                    with path.open("wb") as file:
                        file.writelines(track(reply.iter_content(_CHUNK), f"{name} (MB)", chunks))
            except requests.exceptions.ChunkedEncodingError as error:
                raise OutageError(f"B3 cut off the transfer of {name}. Try again.") from error
            except requests.RequestException as error:
                raise no_network("B3") from error
            except OSError as error:
                raise TickercastError(f"{name} could not be saved in {folder}: {error.strerror}.") from error
            try:
                return cotahist.read_quotes(path)
            except TickercastError as error:
                raise OutageError(f"What B3 sent cannot be read. {error}") from error


def _year_reached(symbol: str) -> int | None:
    """A symbol that was fetched before needs only the years since."""
    with suppress(TickercastError):
        found = store.entry(symbol)
        if found.source == B3.name and found.fetched_at and found.last:
            return found.last.year
    return None


def _read_kept(path: Path) -> pd.DataFrame | None:
    try:
        kept: pd.DataFrame = pq.read_table(path, page_checksum_verification=True).to_pandas()
    except (OSError, pa.ArrowException):
        return None
    return kept
