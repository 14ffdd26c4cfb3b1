"""Gather the texts that describe each contract in a chain's rows. The twin of prices/read/chainEntries.ts."""

import re
from collections import defaultdict
from itertools import zip_longest

from tickercast.prices.chain import CHAINS
from tickercast.prices.read.chain_header import Side, kind_of, sides_of
from tickercast.prices.read.header import Rows
from tickercast.prices.read.vocabulary import words_of

Entry = dict[str, str]
"""A contract's texts, by role. Those of one table share a `table`, and of one side of it, a `side`."""

_LONGEST_HEADING = 300
_NUMBER, _NO_STRIKE, _TOTAL = (
    re.compile(CHAINS[name], re.IGNORECASE) for name in ("number", "noStrike", "total")
)
_DATE = re.compile(CHAINS["date"].replace("MONTH", CHAINS["month"]), re.IGNORECASE)
_NAMES = [(re.compile(name["pattern"]), name["groups"]) for name in CHAINS["contractNames"]]
_WHOLE_DATE = re.compile("[0-9]{4}|[0-9].+[0-9].+[0-9]")


def dates_in(text: str) -> list[str]:
    return _DATE.findall(text)


def is_chain(head: Rows) -> bool:
    """Whether a file's first rows list options at several strikes, and are not the history of a few."""
    # Every price file is asked this, so a quick look for a chain's words comes first.
    text = "".join(map("".join, head)).lower()
    if not any(word in text for word in CHAINS["hints"]):
        return False
    days_by_strike: dict[str, set[str]] = defaultdict(set)
    for entry in entries_in(head)[0]:
        days_by_strike[entry.get("namedStrike") or entry["strike"]].update(dates_in(entry.get("day", "")))
    return len(days_by_strike) > max([1, *map(len, days_by_strike.values())])


def entries_in(rows: Rows, title: str = "") -> tuple[list[Entry], Entry]:
    """Go down the rows. A header holds until the next one, and so does a heading's expiry or kind.

    It also returns what the lines around the tables say of all their contracts.
    """
    entries: list[Entry] = []
    titles: Entry = {}
    heading = _heading_in(title, titles)
    sides: list[Side] = []
    above: list[str] = []
    table = ""
    for number, row in enumerate(rows):
        found = [(place, entry) for place, side in enumerate(sides) if (entry := _entry_in(row, side))]
        for place, entry in found:
            # A spreadsheet's merged cell gives its expiry once.
            if _WHOLE_DATE.search(entry.get("expiry", "")):
                heading["expiry"] = entry["expiry"]
            if "expiry" in heading:
                entry["expiry"] = heading["expiry"]
            if len(sides) == 1 and not kind_of(entry.get("kind", "")):
                entry["kind"] = heading.get("kind", "")
            entries.append(entry | {"table": table, "side": str(place)})
        if found or not _may_be_words(row):
            continue
        filled = [name.strip() or upper for name, upper in zip_longest(row, above[: len(row)], fillvalue="")]
        if header := sides_of(row) or sides_of(filled):
            sides, table = header, str(number)
        else:
            heading |= _heading_in(" ".join(row), titles)
        above = [] if header else row
    return entries, titles


def _may_be_words(row: list[str]) -> bool:
    """Whether a row could be a header or a heading, and is not blank or mostly numbers, as a future's is."""
    filled = list(filter(None, map(str.strip, row)))
    return bool(filled) and sum(bool(_NUMBER.match(text)) for text in filled) <= max(len(filled) / 2, 2)


def _entry_in(row: list[str], side: Side) -> Entry | None:
    """A row's contract, if it has one. What the contract's name says counts before any column."""
    entry = {role: row[at].strip() if at < len(row) else "" for role, at in side.columns.items()}
    if "bid" in entry and side.columns["bid"] == side.columns["ask"]:
        quotes = re.split(CHAINS["betweenBidAndAsk"], entry["bid"])
        entry["bid"], entry["ask"] = quotes if len(quotes) == 2 else ("", "")
    named = _parts_of_name(entry.get("contract", "")) or _parts_of_name(entry.get("symbol", ""))
    has_number = any(_NUMBER.match(entry.get(role, "")) for role in ("strike", "ask", "last"))
    if not named and (not has_number or _NO_STRIKE.match(entry.get("strike", "")) or _TOTAL.match(row[0])):
        return None
    # "Underlying" may head the symbol or its price.
    if entry.get("symbol") == entry.get("spot") and _NUMBER.match(entry.get("spot", "")):
        entry["symbol"] = ""
    return entry | named | ({"kind": side.kind} if side.kind else {})


def _parts_of_name(name: str) -> Entry:
    """Split a name such as SPY251024C00658000 or SPY 10/24/2025 658.00 C."""
    for pattern, roles in _NAMES if name else ():
        if found := pattern.match(name.upper()):
            parts = dict(zip(roles, found.groups(), strict=True))
            if len(parts["expiry"]) == 6 and parts["expiry"].isdigit():
                parts["expiry"] = f"20{parts['expiry']}"
            if len(parts["namedStrike"]) == 8 and parts["namedStrike"].isdigit():
                parts["namedStrike"] += "e-3"  # The OCC counts thousandths.
            return parts
    return {}


def _heading_in(line: str, titles: Entry) -> Entry:
    """Read a line that is no part of a table. It may start an expiry or a kind, and adds to `titles`."""
    text, heading = re.sub(r"\s+", " ", line)[:_LONGEST_HEADING], {}
    labels = _DATE.split(text)
    for label, date in zip(labels, dates_in(text), strict=False):
        is_expiry, is_day, is_other = (
            re.search(CHAINS[words], label.lower()) for words in ("expiryLabel", "dayLabel", "otherLabel")
        )
        if is_expiry or not (is_day or is_other):
            heading["expiry"] = date
        elif not is_other:
            titles.setdefault("day", date)
    if spot := re.search(CHAINS["spotLabel"], ";".join(labels).lower()):
        titles.setdefault("spot", spot[1])
    if symbol := re.search(CHAINS["symbolLabel"], text):
        titles.setdefault("symbol", symbol[1])
    if kinds := {kind_of(word) for word in words_of(text) if len(word) > 2} - {""}:
        heading["kind"] = kinds.pop() if len(kinds) == 1 else ""
    return heading
