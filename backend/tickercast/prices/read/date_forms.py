"""Find where a date's parts stand in a cell. Cells that differ only in their digits share one form."""

import re
from functools import lru_cache
from typing import NamedTuple

from tickercast.prices.read.vocabulary import VOCABULARY, key_of, words_of
from tickercast.spec import load_spec

LONGEST_DATE = 80
Digits = tuple[int, ...]
"""The positions of one number's digits."""


class DateOrder(NamedTuple):
    """One way to read a form. A month that is named, or a day that is left out, is a plain number."""

    year: Digits
    month: Digits | int
    day: Digits | int


class Form(NamedTuple):
    orders: tuple[DateOrder | None, ...] = (None, None, None)
    """With the day, the month or the year taken to come first."""
    era: int = 0
    """The year before the first of a named era."""
    clock: tuple[Digits, ...] = ()
    """The hour, the minute and perhaps the second."""
    half_day: int | None = None
    """On a clock of twelve hours, the hours before this half of the day."""
    is_zoned: bool = False
    is_number: bool = False
    """It may be a Unix time or a spreadsheet's day."""


_NAMES = load_spec("months")
MONTHS = {key_of(name): month for month, names in enumerate(_NAMES["months"], 1) for name in names.split(",")}
MONTHS |= VOCABULARY["otherMonthNames"]
_FILLER = set(map(key_of, [*_NAMES["weekdays"].split(","), *VOCABULARY["dateFiller"]]))
_ERAS = {key_of(name): year for name, year in VOCABULARY["eras"].items()}

_NUMBER = re.compile(r"-?(0+)(\.0+)?([eE]\+?0+)?|-?0{1,3}([,. ]000){2,}")
_ZONE = r"(?P<zone> ?(?:Z|UTC|GMT)?[+-]00(?::?00)?| ?(?:Z|UTC|GMT))?(?: ?\(.*\)| ?[A-Z]{2,5}\b)?"
_CLOCKS = [
    re.compile(pattern + _ZONE, re.ASCII)  # so that a time may follow 日 with no space
    for pattern in (
        r"(?:T|\b)(00?):(00)(?::(00)(?:[.,:]0+)?)? *",
        r"(?<=00)(?:T|,? +(?:kl\.? )?)(00?)[.h](00)(?:\.(00))?(?=$| *[A-Z+])",
        r"(?<=^0{8})[T ;_-](00)(00)(00)?",
    )
]
_SAID_AGAIN = re.compile(r"(?<= 0000)[A-Z][a-z]{2}, [A-Z][a-z]{2} 00?, 0000$")
"""A page may hold a short date for phones beside the long one, and both get copied."""
_HALF_DAYS = {
    0: re.compile(VOCABULARY["morning"], re.ASCII),
    12: re.compile(VOCABULARY["afternoon"], re.ASCII),
}


@lru_cache(maxsize=4096)
def form_of(shape: str) -> Form:
    """Where a cell holds each part of its date and time. `shape` is a cell with every digit written as 0."""
    if len(shape) > LONGEST_DATE or "0" not in shape:
        return Form()
    if number := _NUMBER.fullmatch(shape):
        digits = tuple(at for at, letter in enumerate(number[1] or shape) if letter == "0")
        return (Form() if shape[0] == "-" or number[3] else _run_together(digits))._replace(is_number=True)
    shape, half_day = _SAID_AGAIN.sub("", shape), None
    for hours, pattern in _HALF_DAYS.items():
        if found := pattern.search(shape):
            shape, half_day = _blanked(shape, found), hours
    clock = next(filter(None, (pattern.search(shape) for pattern in _CLOCKS)), None)
    if not clock:
        return _written(shape) if half_day is None else Form()
    parts = tuple(tuple(range(*clock.span(group))) for group in (1, 2, 3) if clock[group])
    form = _written(_blanked(shape, clock))
    return form._replace(clock=parts, half_day=half_day, is_zoned=bool(clock["zone"]))


def _blanked(shape: str, found: re.Match[str]) -> str:
    return shape[: found.start()] + " " * len(found[0]) + shape[found.end() :]


def _run_together(digits: Digits) -> Form:
    """Split digits such as 240131, 1130131 (in Taiwan's years), 31012024 or 20240131093000."""
    if len(digits) == 6:
        return Form(_orders([digits[:2], digits[2:4], digits[4:]]))
    if len(digits) not in (7, 8, 12, 14):
        return Form()
    date, time = digits[:8], digits[8:]
    clock = tuple(time[at : at + 2] for at in range(0, len(time), 2))
    orders = _orders([date[:-4], date[-4:-2], date[-2:]])
    if len(digits) == 8:  # no year is also a month and a day, so at most one end holds it
        orders = (*_orders([date[:2], date[2:4], date[4:]])[:2], orders[2])
    return Form(orders, clock=clock)


def _written(shape: str) -> Form:
    numbers = [tuple(range(*run.span())) for run in re.finditer("0+", shape)]
    texts = re.split("0+", shape)
    era = _ERAS.get(key_of(texts[0]), 0)
    names = [word for text in texts[bool(era) :] for word in _names_in(text)]
    if len(numbers) != 2 and all(name in _FILLER for name in names):  # "mar" is also Tuesday
        if len(numbers) == 3:
            return Form((DateOrder(*numbers),) * 3, era) if era else Form(_orders(numbers))
        if len(numbers) == 1 and len(numbers[0]) == 8:
            return _run_together(numbers[0])
    if re.fullmatch("0000[-/]00", shape):
        return Form((DateOrder(numbers[0], numbers[1], 1),) * 3)
    months = [MONTHS[name] for name in names if name in MONTHS]
    if era or not months or not all(name in MONTHS or name in _FILLER for name in names):
        return Form()
    month = months[-1]
    if len(numbers) == 1 and len(numbers[0]) == 4:
        return Form((DateOrder(numbers[0], month, 1),) * 3)
    if len(numbers) != 2:
        return Form()
    year_first, year_last = DateOrder(numbers[0], month, numbers[1]), DateOrder(numbers[1], month, numbers[0])
    return Form((year_first,) * 3 if len(numbers[0]) == 4 else (year_last, year_last, year_first))


def _names_in(text: str) -> list[str]:
    """The words in a date.

    A name may have dots inside it, as Thai's ก.พ. has. A lone sign, such as 年 or º, is no name.
    """
    names = []
    for piece in re.findall(r"[^\s,]+", re.sub("^日", " ", text)):
        if re.fullmatch(r"[ -/]*[^ -~][ -/]*", piece):
            continue
        key = key_of(piece)
        names += [key] if key in MONTHS or key in _FILLER else words_of(piece)
    return names


def _orders(numbers: list[Digits]) -> tuple[DateOrder, ...]:
    first, second, third = numbers
    if len(first) > 2:
        return (DateOrder(first, second, third),) * 3
    return DateOrder(third, second, first), DateOrder(third, first, second), DateOrder(first, second, third)
