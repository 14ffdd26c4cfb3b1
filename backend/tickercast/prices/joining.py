"""Join two histories of one symbol, although a split or a dividend may have rescaled one of them.

The twin of web/src/prices/joining.ts, which joins cleaned prices. Here the rows are raw.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tickercast.prices.agreement import (
    RULES,
    Agreement,
    Closes,
    JoinError,
    agreement,
    join_message,
    next_places,
    require_evidence,
    seam,
)
from tickercast.prices.calendars import dates_of, day_numbers, frame_of, iso_date
from tickercast.prices.earnings import merged
from tickercast.prices.history import History
from tickercast.prices.messages import DATES_NAMED, count_rows, some_of
from tickercast.prices.options import Join, ReadOptions
from tickercast.prices.prices import Prices, Repair
from tickercast.prices.security import Dividend
from tickercast.prices.units import HUNDREDTHS, currency_of
from tickercast.support.arrays import Floats, Ints

PRICE_COLUMNS = ["open", "high", "low", "close"]
_IN_ADJUSTED_CLOSE = ("split", "units")
"""Repairs that cleaning cannot find again once an adjusted close has been made with them."""


@dataclass(frozen=True)
class Joined:
    history: History
    note: str
    """What was joined, rescaled and overruled."""
    alters: bool
    """Whether any of the old history's closes changed."""
    is_converted: bool
    """Whether the new history was in another unit."""


def join(old: History, new: History, answer: Join = "ask", *, is_vouched: bool = False) -> Joined:
    """Join two histories. On a shared date the one that reaches later wins, and in a tie `new` does.

    `is_vouched` says that more than a name links the two, such as a source or a file that lists the symbol.
    """
    # Cleaning refuses weekly or intraday bars, which a join would hide.
    sides = [_Side.of(old), _Side.of(new)]
    unit, factor = _unit_between(*sides)
    if unit:
        new = _converted(new, unit, factor)
        sides[1] = _Side.of(new)
    old_leads = sides[0].days[-1] > sides[1].days[-1]
    leader, other = sides if old_leads else sides[::-1]
    agreed = agreement(old.symbol, leader.closes, other.closes, answer)
    if answer == "ask" and not len(agreed.days):
        require_evidence(old.symbol, leader.days, other.days, (old.security, new.security), is_vouched)

    if other.days[-1] < leader.days[0]:  # Such as an exchange's next day, for thousands of symbols.
        rows = pd.concat([_rescaled(other.rows, agreed), leader.rows])
    else:  # A file of closes alone takes nothing away from a day that is known in full.
        rows = leader.rows.combine_first(_rescaled(other.rows, agreed).drop(dates_of(agreed.overruled)))
    repairs = [*other.history.repairs, *leader.history.repairs]
    if "adj_close" in rows:
        rows["adj_close"] = _adjusted(leader, other, agreed)
        repairs += [repair for side in sides for repair in side.undone]
        # A few adjusted closes that equal the quoted ones don't show that a long history paid no dividend.
        longer = max((leader, other), key=lambda side: len(side.days))
        if "adj_close" not in longer.rows and rows["adj_close"].equals(rows["close"]):
            del rows["adj_close"]
    history = History(
        old.symbol,
        _with_spare_rows(rows, leader, other),
        leader.history.security.filled_from(other.history.security),
        source=new.source,
        repairs=_still_true(repairs, rows.index[-1]),
    ).with_security(
        id=old.security.id,
        currency=new.security.currency or old.security.currency,
        dividends=_dividends(leader, other, agreed),
        earnings=merged(old.security.earnings, new.security.earnings),
    )
    alters = not old_leads and bool(len(agreed.overruled) or (agreed.scale != 1).any())
    note = _note(old.symbol, len(rows) - len(sides[0].days), other.days, agreed)
    return Joined(
        history, f"{note} {join_message('converted', unit=unit)}" if unit else note, alters, bool(unit)
    )


def are_joinable(old: History, new: History) -> bool:
    """Whether two histories under one name would be joined with no question asked."""
    try:
        return bool(join(old, new))
    except JoinError:
        return False


def closes_of(history: History) -> Closes:
    """The closes that cleaning keeps, on the scale that they came on."""
    return _Side.of(history).closes


@dataclass(frozen=True)
class _Side:
    history: History
    cleaned: Prices
    days: Ints
    rows: pd.DataFrame
    """One for each date that cleaning keeps."""
    spare: pd.DataFrame
    """The rest, which cleaning leaves out and reports."""

    @classmethod
    def of(cls, history: History) -> "_Side":
        cleaned = history.clean()
        days = day_numbers(history.rows.index)
        order = np.argsort(days, kind="stable")
        days, values = days[order], history.rows.to_numpy(float)[order].T
        columns = {
            str(name): one for name, one in zip(history.rows, values, strict=True) if not np.isnan(one).all()
        }
        close = columns["close"] if "close" in columns else columns.setdefault("close", columns["adj_close"])
        used = np.flatnonzero(np.isfinite(close) & (close > 0) & np.isin(days, day_numbers(cleaned.dates)))
        used = used[np.append(np.diff(days[used]) > 0, True)]
        rows = frame_of(columns, days)
        return cls(
            history, cleaned, days[used], rows.take(used), rows.take(np.delete(np.arange(len(days)), used))
        )

    @property
    def closes(self) -> Closes:
        return Closes(self.days, *self.rows.reindex(columns=["close", "volume"]).to_numpy().T)

    @property
    def adjusted(self) -> pd.Series:
        """The adjusted closes: the history's own, or else those that cleaning makes."""
        if "adj_close" in self.rows:
            return self.rows["adj_close"]
        factors = self.cleaned.bars["adj_close"] / self.cleaned.bars["close"]
        return self.rows["close"] * factors.to_numpy()[next_places(day_numbers(factors.index), self.days)]

    @property
    def undone(self) -> list[Repair]:
        found = () if "adj_close" in self.rows else self.cleaned.repairs
        return [repair for repair in found if repair.kind in _IN_ADJUSTED_CLOSE]


def _unit_between(old: _Side, new: _Side) -> tuple[str, float]:
    """The old unit and the factor that brings new prices to it, if one is in pence and one in pounds.

    A rise by a hundred is otherwise left to be a reverse split, which penny shares do have.
    """
    (here, there), rule = seam(old.days, new.days), RULES["hundredfold"]
    ratio = old.rows["close"].iloc[here] / new.rows["close"].iloc[there]
    units = [side.cleaned.security.currency for side in (old, new)]
    for hundredth in HUNDREDTHS:
        whole = currency_of(hundredth)
        if rule["least"] < ratio < rule["most"] and {hundredth, whole} & {*units}:
            return hundredth, 100
        if rule["least"] < 1 / ratio < rule["most"] and units[0] == whole:
            return whole, 0.01
    return "", 1


def _converted(history: History, unit: str, factor: float) -> History:
    rows, paid = history.rows, history.security.dividends
    prices = {name: rows[name] * factor for name in [*PRICE_COLUMNS, "adj_close"] if name in rows}
    dividends = paid and tuple(replace(one, amount=one.amount * factor) for one in paid)
    return replace(history, rows=rows.assign(**prices)).with_security(currency=unit, dividends=dividends)


def _dividends(leader: _Side, other: _Side, agreed: Agreement) -> tuple[Dividend, ...] | None:
    """The leader's payments, after those that only the other's rows can know of, on the leader's scale.

    Those that only its gap shows count too, since closes that are already adjusted would close the gap.
    """
    ours, theirs = (
        side.cleaned.security.dividends or side.history.security.dividends for side in (leader, other)
    )
    if theirs is None:
        return ours
    kept = [one for one in theirs if ours is None or one.date < iso_date(leader.days[0])]
    scales = agreed.scale[next_places(other.days, day_numbers(pd.DatetimeIndex([one.date for one in kept])))]
    scaled = (replace(one, amount=float(one.amount * scale)) for one, scale in zip(kept, scales, strict=True))
    return tuple({one.date: one for one in sorted((*scaled, *(ours or ())))}.values())


def _rescaled(rows: pd.DataFrame, agreed: Agreement) -> pd.DataFrame:
    if (agreed.scale == 1).all():
        return rows
    prices = {name: rows[name] * agreed.scale for name in PRICE_COLUMNS if name in rows}
    return rows.assign(**prices, **({"volume": rows["volume"] / agreed.scale} if "volume" in rows else {}))


def _adjusted(leader: _Side, other: _Side, agreed: Agreement) -> pd.Series:
    """One adjusted close with no step where the two meet, on the scale of the leader's last day."""
    ours, theirs = leader.adjusted, other.adjusted
    links = (ours / theirs).reindex(dates_of(agreed.days))
    links = links[np.isfinite(links) & (links > 0)]
    if links.empty:
        here, there = seam(leader.days, other.days)
        factor = ours.iloc[here] / leader.rows["close"].iloc[here]
        is_adjusted_to_its_end = theirs.iloc[there] == other.rows["close"].iloc[there] and factor > 0
        return ours.combine_first(theirs * agreed.scale * (factor if is_adjusted_to_its_end else 1))

    def link_on(days: Ints) -> Floats:
        return np.take(links.to_numpy(float), next_places(day_numbers(links.index), days))

    if ours.equals(leader.rows["close"]) and not theirs.equals(other.rows["close"]):
        # Only the other knows of dividends, so the leader's rows are put on its curve.
        known = theirs.drop(dates_of(agreed.overruled))
        return known.combine_first(ours / link_on(leader.days)) * float(links.iloc[-1])
    return ours.combine_first(theirs * link_on(other.days))


def _with_spare_rows(rows: pd.DataFrame, leader: _Side, other: _Side) -> pd.DataFrame:
    """Put back the rows that cleaning leaves out, so that it still names them and sees a listed split."""
    if leader.spare.empty and other.spare.empty:
        return rows
    spare = [
        leader.spare[leader.spare.index.isin(leader.rows.index) | ~leader.spare.index.isin(rows.index)],
        other.spare[~other.spare.index.isin(leader.rows.index.union(leader.spare.index))],
    ]
    return pd.concat([*spare, rows]).sort_index(kind="stable")


def _still_true(repairs: list[Repair], last: pd.Timestamp) -> tuple[Repair, ...]:
    """Drop the repairs about an unfinished or future day that the rows have since reached."""
    return tuple(
        repair
        for repair in dict.fromkeys(repairs)
        if repair.kind not in ("unfinished", "future") or repair.date > f"{last:%Y-%m-%d}"
    )


def _note(symbol: str, added: int, other_days: Ints, agreed: Agreement) -> str:
    shared = len(agreed.days) + len(agreed.overruled)
    parts = [join_message("joined", symbol=symbol, added=count_rows(added), shared=count_rows(shared))]
    if len(rescaled := np.flatnonzero(agreed.scale != 1)):
        last = rescaled[-1]
        parts.append(
            join_message("rescaled", date=iso_date(other_days[last]), scale=f"{agreed.scale[last]:.4g}")
        )
    if count := len(agreed.overruled):
        dates = some_of(list(map(iso_date, agreed.overruled[:DATES_NAMED])), count)
        parts.append(join_message("overruled", rows=count_rows(count), dates=dates))
    return " ".join(parts)


def join_all(histories: Iterable[History], options: ReadOptions) -> History:
    """Join the histories of files that are opened together. What was done is among the repairs."""
    whole, *later = histories
    if later:
        whole, *later = sorted([whole, *later], key=lambda history: history.rows.index.max())
    for history in later:
        joined, doubt = _join_given_together(whole, history, options)
        said = Repair("joined", f"{history.rows.index.min():%Y-%m-%d}", doubt or joined.note, bool(doubt))
        whole = replace(joined.history, repairs=(*joined.history.repairs, said))
    return whole


def _join_given_together(old: History, new: History, options: ReadOptions) -> tuple[Joined, str]:
    """Join two files that were given under one name. A lack of evidence is only a warning here."""
    try:
        return join(old, new, options.join, is_vouched=new.is_listed(options)), ""
    except JoinError as error:
        if error.kind != "unproven":
            raise
    return join(old, new, is_vouched=True), join_message("assumed", symbol=old.symbol)
