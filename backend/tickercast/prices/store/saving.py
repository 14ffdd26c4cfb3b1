"""Every change that users make to the store. Each says what it replaced, and can be undone."""

import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from dataclasses import replace as changed
from datetime import date, datetime

from tickercast.prices import store
from tickercast.prices.agreement import JoinError
from tickercast.prices.earnings import EarningsDate, note_on_year
from tickercast.prices.history import History
from tickercast.prices.joining import join
from tickercast.prices.messages import count_rows, some_of
from tickercast.prices.options import Join, ReadOptions
from tickercast.prices.prices import Prices, Repair
from tickercast.prices.store import earlier
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically

log = logging.getLogger(__name__)

EXCHANGE_SOURCE = "b3"
"""Its files are the exchange's own, so a symbol in them is one security however far its price jumps."""


@dataclass(frozen=True)
class Outcome:
    """What became of one symbol, or of a file that gave none."""

    symbol: str
    error: TickercastError | None = None
    rows: int = 0
    first: date | None = None
    last: date | None = None
    repairs: tuple[Repair, ...] = ()
    notes: tuple[str, ...] = ()
    """What became of the rows and dates that were stored before."""

    @classmethod
    def of(cls, prices: Prices, *notes: str) -> "Outcome":
        first, last = prices.dates[0].date(), prices.dates[-1].date()
        return cls(prices.symbol, None, len(prices), first, last, prices.repairs, tuple(filter(None, notes)))


class NotSavedError(TickercastError):
    """The disk is full or read-only. The rows themselves are good, and can still be used."""

    def __init__(self, history: History, cause: OSError) -> None:
        super().__init__(
            f"{history.symbol} could not be saved in {store.folder()}: {cause.strerror or cause}."
        )
        self.history = history


def check_not_imported(symbol: str, source: str) -> None:
    """Refuse to fetch over imported prices.

    A fetch must not take over the user's own prices. More of an exchange's own files is no harm.
    """
    try:
        found = store.entry(symbol) if store.has(symbol) else None
    except store.DamagedError:
        return
    if found and not found.fetched_at and not found.source == source == EXCHANGE_SOURCE:
        raise TickercastError(
            f"The stored {found.symbol} was imported from a file, so it was left alone. "
            "Fetch with `replace=True` to overwrite it."
        )


def save_fetched(history: History, now: datetime, *, replace: bool, on_purpose: bool) -> Outcome:
    """A reply is joined to the stored rows, so that a session which the source has lost is not."""
    with _saving(history) as before:
        if before is None:
            return Outcome.of(store.save(history, fetched_at=now, on_purpose=on_purpose))
        old, found = before
        if replace:
            with earlier.keeping(history.symbol, "fetch"):
                prices = store.save(history, fetched_at=now)
                return Outcome.of(prices, _replaced(found), _moved_reports(old, history))
        check_not_imported(history.symbol, history.source)
        try:
            joined = join(old, history, _answer(old, history, "ask"), is_vouched=True)
        except JoinError as error:
            raise TickercastError(
                f"{error.reason} The stored one was kept. Fetch with `replace=True` to take the new one."
            ) from error
        is_routine = not joined.alters and found.source == history.source
        moved = _moved_reports(old, joined.history)
        with nullcontext() if is_routine and not moved else earlier.keeping(history.symbol, "fetch"):
            on_purpose = on_purpose or found.on_purpose
            prices = store.save(joined.history, fetched_at=now, splits=found.splits, on_purpose=on_purpose)
        return Outcome.of(prices, "" if is_routine else joined.note, _lacking(old, history), moved)


def save_imported(
    history: History, options: ReadOptions = ReadOptions(), *, replace: bool = False
) -> Outcome:
    """Rows that are joined to a fetched symbol leave it as refreshed and as published as it was."""
    with _saving(history) as before, earlier.keeping(history.symbol, "import"):
        if before is None:
            return Outcome.of(store.save(history, splits=options.splits))
        old, found = before
        if replace:
            ended = f"It is no longer refreshed from {found.source}, nor published unless it is named."
            prices = store.save(history, splits=options.splits)
            notes = _replaced(found), ended if found.fetched_at else "", _moved_reports(old, history)
            return Outcome.of(prices, *notes)
        try:
            joined = join(
                old, history, _answer(old, history, options.join), is_vouched=history.is_listed(options)
            )
        except JoinError as error:
            raise TickercastError(f"{error} `replace=True` puts the new one in the other's place.") from error
        prices = store.save(
            changed(joined.history, source=found.source) if found.fetched_at else joined.history,
            fetched_at=found.fetched_at,
            splits=found.splits if options.splits == "auto" else options.splits,
            on_purpose=found.on_purpose,
        )
        published = "It is a fetched symbol, so these rows are published with it." if found.is_chosen else ""
        return Outcome.of(prices, joined.note, published, _moved_reports(old, joined.history))


def set_earnings(symbol: str, reports: Iterable[EarningsDate]) -> Outcome:
    """Make these the symbol's only earnings dates."""
    with earlier.keeping(symbol, "earnings"):
        old, found = store.read(symbol)
        new = old.with_security(earnings=tuple(sorted(set(reports))))
        prices, added = _save_like(new, found), set(new.security.earnings) - set(old.security.earnings)
        return Outcome.of(prices, _moved_reports(old, new), note_on_year(added, prices.dates[-1]))


def rename(symbol: str, name: str) -> Outcome:
    name = name.strip()
    with earlier.keeping(symbol, "rename"):
        history, found = store.read(symbol)
        if found.fetched_at:
            raise TickercastError(f"{found.symbol} is fetched under that name, so it cannot take another.")
        is_another = name.upper() != symbol.upper()
        if is_another and store.has(name):
            raise TickercastError(f"{name} is already stored. Choose another name, or remove that first.")
        prices = _save_like(changed(history, symbol=name), found)
        if is_another:
            store.remove(symbol)
        return Outcome.of(prices)


def remove(symbol: str, *, for_good: bool = False) -> None:
    """Take a symbol out of the store.

    `for_good` deletes the earlier copies too, also of a symbol that was removed before.
    """
    with nullcontext() if for_good else earlier.keeping(symbol, "remove"):
        if store.has(symbol) or not (for_good and earlier.copies(symbol)):
            store.remove(symbol)
    if for_good:
        earlier.forget(symbol)


def undo(symbol: str, number: int | None = None) -> Outcome:
    """Bring back an earlier copy, by default the newest. What it replaces becomes the newest in turn."""
    with earlier.keeping(symbol, "undo") as before:
        copy = next((copy for copy in before if number in (None, copy.number)), None)
        if copy is None:
            numbers = ", ".join(str(copy.number) for copy in before)
            raise TickercastError(
                f"{symbol} has no copy {number}. It has {numbers}."
                if before
                else f"{symbol} has nothing to undo."
            )
        store.read(symbol, copy.file)  # A damaged copy must not take a sound file's place.
        with atomically(store.path_of(symbol)) as draft:
            shutil.copyfile(copy.file, draft)
        said = f"Brought back what it held before the {copy.replaced_by} of {copy.at:%Y-%m-%d %H:%M} UTC."
        return Outcome.of(store.load(symbol), said)


@contextmanager
def _saving(history: History) -> Iterator[tuple[History, store.StoredSymbol] | None]:
    """Yield what is stored under the history's symbol, which stays true until the block ends."""
    try:
        with store.writing():
            yield _stored(history.symbol)
    except OSError as error:
        raise NotSavedError(history, error) from error


def _stored(symbol: str) -> tuple[History, store.StoredSymbol] | None:
    try:
        return store.read(symbol) if store.has(symbol) else None
    except store.DamagedError:
        log.warning("The stored %s was damaged. It has been moved to %s.", symbol, store.set_aside(symbol))
        return None


def _save_like(history: History, found: store.StoredSymbol) -> Prices:
    return store.save(history, fetched_at=found.fetched_at, splits=found.splits, on_purpose=found.on_purpose)


def _answer(old: History, new: History, given: Join) -> Join:
    return "as-is" if old.source == new.source == EXCHANGE_SOURCE else given


def _replaced(found: store.StoredSymbol) -> str:
    return f"Replaced the stored {count_rows(found.rows)}, {found.first} to {found.last}."


def _lacking(old: History, reply: History) -> str:
    stored, sent = (history.rows.filter(like="close").dropna(how="all").index for history in (old, reply))
    lacking = stored[stored > sent.min()].difference(sent).strftime("%Y-%m-%d")
    if lacking.empty:
        return ""
    days = some_of(list(lacking[-3:]), len(lacking))
    return f"Kept {count_rows(len(lacking))} that {reply.source} has no price for ({days})."


def _moved_reports(old: History, new: History) -> str:
    kept = {(report.first, report.last) for report in new.security.earnings}
    gone = [
        report.first
        for report in old.security.earnings
        if report.is_exact and (report.first, report.last) not in kept
    ]
    return f"Replaced the earnings dates {some_of(gone[-3:], len(gone))}." if gone else ""
