"""Save, rename and remove stored symbols. Each change says what it replaced, and can be undone."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from dataclasses import replace as changed
from datetime import date, datetime
from typing import Any

from tickercast.prices import store
from tickercast.prices.agreement import JoinError
from tickercast.prices.earnings import EarningsDate, merged, note_on_year, worth_taking
from tickercast.prices.history import History
from tickercast.prices.joining import join
from tickercast.prices.messages import count_rows, some_of
from tickercast.prices.options import Join, ReadOptions
from tickercast.prices.prices import Prices, Repair
from tickercast.prices.store import earlier
from tickercast.support.errors import TickercastError
from tickercast.support.progress import stop_if_cancelled

log = logging.getLogger(__name__)

EXCHANGE_SOURCE = "b3"
"""Its files are the exchange's own, so a symbol in them is one security however far its price jumps."""
_ANOTHER = "These rows seem to be another security's, so the old models, ledger and site choices don't apply."

_Held = tuple[History, store.StoredSymbol]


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
    """Refuse to fetch over imported prices, unless both they and the new ones are the exchange's own."""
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
    """Store a source's reply, joined to the stored rows so as to keep days that the source has dropped."""
    with _saving(history) as before:
        if before is None or replace:
            return _put_in_place(history, before, fetched_at=now, on_purpose=on_purpose or before is not None)
        old, found = before
        check_not_imported(history.symbol, history.source)
        try:
            joined = join(old, history, _answer(old, history, "ask"), is_vouched=True)
        except JoinError as error:
            raise TickercastError(
                f"{error.reason} The stored one was kept. Fetch with `replace=True` to take the new one."
            ) from error
        is_routine = not joined.alters and found.source == history.source
        moved = _replaced_earnings(old, joined.history)
        with nullcontext() if is_routine and not moved else earlier.keeping(history.symbol, "fetch"):
            on_purpose = on_purpose or found.on_purpose
            prices = _save_like(joined.history, changed(found, fetched_at=now, on_purpose=on_purpose))
        return Outcome.of(prices, "" if is_routine else joined.note, _lacking(old, history), moved)


def save_imported(
    history: History, options: ReadOptions = ReadOptions(), *, replace: bool = False
) -> Outcome:
    """Store a file's rows. A fetched symbol that they are joined to is still refreshed and published."""
    with _saving(history) as before:
        if before is None or replace:
            return _put_in_place(history, before, splits=options.splits)
        old, found = before
        try:
            joined = join(
                old, history, _answer(old, history, options.join), is_vouched=history.is_listed(options)
            )
        except JoinError as error:
            raise TickercastError(f"{error} `replace=True` puts the new one in the other's place.") from error
        # On the user's word alone, the rows may be anything, so the copy is kept as long as a replaced one.
        with earlier.keeping(history.symbol, "import" if options.join == "ask" else "replace"):
            prices = _save_like(
                changed(joined.history, source=found.source) if found.fetched_at else joined.history,
                found if options.splits == "auto" else changed(found, splits=options.splits),
            )
        published = "It is a fetched symbol, so these rows are published with it." if found.is_chosen else ""
        return Outcome.of(prices, joined.note, published, _replaced_earnings(old, joined.history))


def set_earnings(symbol: str, dates: Iterable[EarningsDate]) -> Outcome:
    """Make these the symbol's only earnings dates."""
    with earlier.keeping(symbol, "earnings"):
        old, found = store.read(symbol)
        new = old.with_security(earnings=tuple(sorted(set(dates))))
        prices, added = _save_like(new, found), set(new.security.earnings) - set(old.security.earnings)
        return Outcome.of(prices, _replaced_earnings(old, new), note_on_year(added, prices.dates[-1]))


def rename(symbol: str, name: str) -> Outcome:
    """Rename a symbol. Its models, its recorded forecasts and its earlier copies go with it."""
    name = name.strip()
    with store.writing():
        history, found = store.read(symbol)
        if found.fetched_at:
            raise TickercastError(f"{found.symbol} is fetched under that name, so it cannot take another.")
        if name.upper() != symbol.upper() and store.has(name):
            raise TickercastError(f"{name} is already stored. Choose another name, or remove that first.")
        return Outcome.of(_succeed(found, changed(history, symbol=name), found, "rename"))


def remove(symbol: str, *, for_good: bool = False) -> None:
    """Take a symbol out of the store. `for_good` deletes its earlier copies too, even if it is gone."""
    with nullcontext() if for_good else earlier.keeping(symbol, "remove"):
        if store.has(symbol) or not (for_good and earlier.copies(symbol)):
            store.remove(symbol)
    if for_good:
        earlier.forget(symbol)


def undo(symbol: str, number: int | None = None) -> Outcome:
    """Bring back an earlier copy, by default the newest. What it replaces becomes the newest in turn."""
    with store.writing():
        copies = earlier.copies(symbol)
        copy = next((copy for copy in copies if number in (None, copy.number)), None)
        if copy is None:
            numbers = ", ".join(str(copy.number) for copy in copies)
            raise TickercastError(
                f"{symbol} has no copy {number} to bring back. It has {numbers}."
                if copies
                else f"{symbol} has nothing to undo."
            )
        said = f"Brought back what it held before the {copy.replaced_by} of {copy.at:%Y-%m-%d %H:%M} UTC."
        history, held = store.read(symbol, copy.file)  # A damaged copy must not take a sound file's place.
        current, taken = _stored(symbol), ""
        is_its_own = current is not None and current[0].security.id == history.security.id
        if held.symbol.upper() != symbol.upper() and (store.has(held.symbol) or not is_its_own):
            taken = f"It was then called {held.symbol}."
            names = (*held.former_names, held.symbol)
            history, held = changed(history, symbol=symbol), changed(held, former_names=names)
        if current and is_its_own:
            return Outcome.of(_succeed(current[1], history, held, "undo"), said, taken)
        with earlier.keeping(symbol, "undo"):
            return Outcome.of(_save_like(history, held), said, taken)


def _succeed(
    current: store.StoredSymbol, history: History, found: store.StoredSymbol, change: earlier.Change
) -> Prices:
    """Put another state of one security, perhaps under another name, in the place of its `current` one."""
    names = dict.fromkeys([*found.former_names, *current.former_names, current.symbol])
    former = tuple(name for name in names if name != history.symbol)
    moves = history.symbol.upper() != current.symbol.upper()
    with earlier.keeping(current.symbol, change):
        prices = _save_like(history, changed(found, former_names=former))
        if moves:
            store.remove(current.symbol)
    if moves:
        earlier.move(current.symbol, history.symbol, history.security.id)
    return prices


def _put_in_place(history: History, before: _Held | None, **settings: Any) -> Outcome:
    """Store rows without joining them. They take the identity of a security that they match."""
    old, found = before or (None, None)
    history = changed(history, symbol=found.symbol) if found else history
    identified, former_names = _identified(history, before)
    is_another = old is not None and old.security.id != identified.security.id
    # An upload may only correct a misread file, but a source that sends other rows means another company.
    if old and not (is_another and "fetched_at" in settings):
        known, given = old.security.earnings, identified.security.earnings
        identified = identified.with_security(earnings=merged(known, worth_taking(known, given)))
    with earlier.keeping(history.symbol, "replace"):
        prices = store.save(identified, former_names=former_names, **settings)
    if not (old and found):
        return Outcome.of(prices)
    ended = f"It is no longer refreshed from {found.source}, nor published unless it is named."
    return Outcome.of(
        prices,
        f"Replaced the stored {count_rows(found.rows)}, {found.first} to {found.last}.",
        _ANOTHER if is_another else "",
        ended if found.fetched_at and "fetched_at" not in settings else "",
        _replaced_earnings(old, identified),
    )


def _identified(history: History, before: _Held | None) -> tuple[History, tuple[str, ...]]:
    """Give a history the id and former names of any earlier holder of its name whose rows it matches."""
    tried: set[str] = set()
    for old, found in _holders(history.symbol, before):
        if old.security.id in tried:
            continue
        tried.add(old.security.id)
        with suppress(TickercastError):
            currency = "" if join(old, history).is_converted else old.security.currency
            lasting = changed(old.security, currency=currency, dividends=None, earnings=())
            security = changed(history.security.filled_from(lasting), id=old.security.id)
            return changed(history, security=security), found.former_names
    if tried:  # Two securities may start alike, as share classes do.
        history.clean()  # It says so if the rows are unusable.
        salts = map(str, ["", *range(len(tried))])
        unused = next(one for salt in salts if (one := store.first_id(history, salt)) not in tried)
        return history.with_security(id=unused), ()
    return history, ()


def _holders(symbol: str, before: _Held | None) -> Iterator[_Held]:
    """What has been stored under a name, newest first."""
    if before:
        yield before
    for copy in earlier.copies(symbol):
        with suppress(TickercastError):
            yield store.read(symbol, copy.file)


@contextmanager
def _saving(history: History) -> Iterator[_Held | None]:
    """Yield what is stored under the history's symbol, which stays true until the block ends."""
    try:
        with store.writing():
            stop_if_cancelled()
            yield _stored(history.symbol)
    except OSError as error:
        raise NotSavedError(history, error) from error


def _stored(symbol: str) -> _Held | None:
    try:
        return store.read(symbol) if store.has(symbol) else None
    except store.DamagedError:
        log.warning("The stored %s was damaged. It has been moved to %s.", symbol, store.set_aside(symbol))
        return None


def _save_like(history: History, found: store.StoredSymbol) -> Prices:
    return store.save(
        history,
        fetched_at=found.fetched_at,
        splits=found.splits,
        on_purpose=found.on_purpose,
        former_names=found.former_names,
    )


def _answer(old: History, new: History, given: Join) -> Join:
    return "as-is" if old.source == new.source == EXCHANGE_SOURCE else given


def _lacking(old: History, reply: History) -> str:
    stored, sent = (history.rows.filter(like="close").dropna(how="all").index for history in (old, reply))
    lacking = stored[stored > sent.min()].difference(sent).strftime("%Y-%m-%d")
    if lacking.empty:
        return ""
    days = some_of(list(lacking[-3:]), len(lacking))
    return f"Kept {count_rows(len(lacking))} that {reply.source} has no price for ({days})."


def _replaced_earnings(old: History, new: History) -> str:
    kept = {one.first for one in new.security.earnings if one.is_exact}
    gone = [one.first for one in old.security.earnings if one.is_exact and one.first not in kept]
    return f"Replaced the earnings dates {some_of(gone[-3:], len(gone))}." if gone else ""
