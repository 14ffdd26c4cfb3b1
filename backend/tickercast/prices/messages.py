"""What reading and cleaning say. The browser words them from the same files."""

from tickercast.spec import load_spec
from tickercast.support.errors import TickercastError
from tickercast.support.words import plural

DATES_NAMED = 3
"""A note names this many dates, and counts the rest."""
WORDINGS = load_spec("messages") | load_spec("repairs")
_NAME_COLUMNS = "Name them, like --column date=1 --column close=5."
HINTS = {
    "noDate": _NAME_COLUMNS,
    "noClose": _NAME_COLUMNS,
    "dayOrMonth": "Add --day-first or --month-first.",
    "decimalMark": 'Give the decimal mark with --decimal "." or --decimal ",".',
}
"""Where the page would show a form, the option that does the same."""


def say(key: str, **values: object) -> str:
    return str(WORDINGS[key]).format(**values)


def refusal(key: str, **values: object) -> TickercastError:
    return TickercastError(f"{say(key, **values)} {HINTS.get(key, '')}".strip())


def count_rows(count: int) -> str:
    return plural(count, "row")


def some_of(items: list[str], total: int) -> str:
    """The given first few, and how many more there are."""
    return ", ".join(items) + (f" and {total - len(items):,} more" if total > len(items) else "")
