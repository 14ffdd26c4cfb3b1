"""Word the messages of reading and cleaning. The browser words them from the same files."""

from tickercast.prices.prices import Repair
from tickercast.spec import load_spec
from tickercast.support.errors import TickercastError
from tickercast.support.plurals import plural

DATES_NAMED = 3
"""A note names this many dates, and counts the rest."""
WORDINGS = load_spec("messages") | load_spec("repairs") | load_spec("chains")["messages"]
HINTS = {
    "noDate": "Name it with `columns`: date=HEADER, or its position from 1.",
    "noClose": "Name it with `columns`: close=HEADER, or its position from 1.",
    "isChain": "To value it, run: tickercast options PRICES --chain FILE",
    "noExpiry": "Give the day with `until`.",
    "otherPrice": "If the price has moved that far, give `spot`.",
    "earlierChain": "Or value it on its own day, with `as_of`.",
    "dayOrMonth": "Add `day_first=True` or `day_first=False`.",
    "decimalMark": 'Give the decimal mark with `decimal="."` or `decimal=","`.',
}
"""Where the page would show a form, the option that does the same."""


def message_for(key: str, **values: object) -> str:
    return str(WORDINGS[key]).format(**values)


def repair_for(key: str, day: str = "", **values: object) -> Repair:
    """Make the repair whose kind is also its message's key."""
    return Repair(key, day, message_for(key, **{"date": day} | values))


def refusal(key: str, **values: object) -> TickercastError:
    return TickercastError(f"{message_for(key, **values)} {HINTS.get(key, '')}".strip())


def count_rows(count: int) -> str:
    return plural(count, "row")


def some_of(items: list[str], total: int) -> str:
    """The given first few, and how many more there are."""
    return ", ".join(items) + (f" and {total - len(items):,} more" if total > len(items) else "")
