"""List every way in which cells can be read as dates, in any usual form or calendar."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tickercast.prices.calendars import DAY_SECONDS
from tickercast.prices.read.date_forms import DateOrder, Digits, Form, form_of
from tickercast.prices.read.numbers import Cells
from tickercast.support.arrays import Bools, Floats, Ints

FIRST_YEAR, LAST_YEAR = 1600, 2399
SPREADSHEET_EPOCH = 25569
BUDDHIST_LEAD = 543
TAIWAN_ERA = 1911
PERSIAN_YEARS = (1340, 1419)
"""1961 to 2041. Later years would be the Islamic calendar's, whose months are not told by arithmetic."""
PERSIAN_EPOCH = -492269
"""The day before the first of its year 1."""
_MONTH_STARTS = (
    np.arange(f"{FIRST_YEAR}-01", f"{LAST_YEAR + 1}-02", dtype="M8[M]").astype("M8[D]").astype(int)
)


class Readings(NamedTuple):
    days: Floats
    """Shape (3, cells): days since 1970, or NaN, with the day, the month or the year taken to come first."""
    times: Floats
    """Seconds since midnight. NaN for a bare date, and for a midnight with no zone, which is one."""

    @property
    def dated(self) -> Bools:
        return np.asarray(~np.isnan(self.days).all(axis=0))


def readings_of(texts: Cells | Sequence[str], short_era: int = 0) -> Readings:
    """Read cells as dates. Two-digit years count from the short era, or else are 1950 to 2049."""
    readings = Readings(np.full((3, len(texts)), np.nan), np.full(len(texts), np.nan))
    numbers = np.full(len(texts), np.nan)
    groups = list(_by_shape(texts))
    forms = [form_of(shape) for shape, _, _ in groups]
    if any((order := form.orders[2]) and len(order.year) == 3 and not form.is_number for form in forms):
        short_era = TAIWAN_ERA  # its year 100 was 2011
    for (shape, rows, cells), form in zip(groups, forms, strict=True):
        if any(form.orders):
            readings.days[:, rows], readings.times[rows] = _read(cells, shape, form, short_era)
        if form.is_number:
            is_grouped = len(re.findall("[,. ]", shape)) > 1
            numbers[rows] = (pc.replace_substring_regex(cells, "[,. ]", "") if is_grouped else cells).cast(
                "f8"
            )
    return _with_numbers(readings, numbers) if any(form.is_number for form in forms) else readings


def are_written_dates(texts: Sequence[str]) -> Bools:
    """Whether each is a date with separators or a month's name, so that it cannot be a price."""
    forms = (form_of(re.sub("[0-9]", "0", text.strip())) for text in texts)
    written = np.array([any(form.orders) and not form.is_number for form in forms], bool)
    if written.any():
        written[written] = readings_of([texts[at] for at in np.flatnonzero(written)]).dated
    return written


def is_written_date(text: str) -> bool:
    return bool(are_written_dates([text])[0])


def _by_shape(texts: Cells | Sequence[str]) -> Iterator[tuple[str, Ints, pa.Array]]:
    """Each text that the cells make when all their digits are 0, with those cells' rows and the cells."""
    cells = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else pa.array(texts, pa.string())
    if not len(cells):
        return
    cells = pc.utf8_trim_whitespace(cells.fill_null(""))
    _, offsets, data = cells.buffers()
    letters = np.frombuffer(data, np.uint8)
    zeroed = letters - (letters - 48) * (letters - 48 < 10)
    shapes = pa.StringArray.from_buffers(len(cells), offsets, pa.py_buffer(zeroed)).dictionary_encode()
    codes = np.asarray(shapes.indices)
    groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    for shape, rows in zip(shapes.dictionary.to_pylist(), groups, strict=True):
        yield shape, rows, cells.take(rows)


def _read(cells: pa.Array, shape: str, form: Form, short_era: int) -> tuple[Floats, Floats | float]:
    width = len(shape.encode())
    letters: NDArray[np.uint8] = np.frombuffer(cells.buffers()[2], np.uint8, len(cells) * width)

    def value(digits: Digits | int) -> Ints:
        if isinstance(digits, int):
            return np.full(len(cells), digits)
        number = np.zeros(len(cells), np.int64)
        for at in digits:
            number = 10 * number + (letters[len(shape[:at].encode()) :: width] - 48)
        return number

    def days_in(order: DateOrder | None) -> Floats:
        if not order or any(isinstance(part, tuple) and len(part) > 2 for part in order[1:]):
            return np.full(len(cells), np.nan)
        return _days(_years(value(order.year), len(order.year), form.era, short_era), *map(value, order[1:]))

    by_order = {order: days_in(order) for order in set(form.orders)}
    days = np.array([by_order[order] for order in form.orders])
    if not form.clock:
        return days, np.nan
    hours, minutes, *seconds = map(value, form.clock)
    if form.half_day is not None:
        hours = hours % 12 + form.half_day
    times = (3600 * hours + 60 * minutes + sum(seconds)).astype(float)
    return days, times if form.is_zoned else np.where(times == 0, np.nan, times)


def _years(written: Ints, digits: int, era: int, short_era: int) -> Ints:
    """The years as numbers, in the common era but for Persian ones. 0 for what is no year."""
    if era and digits < 4:
        return written + era
    if digits == 2:
        return written + (short_era or np.where(written < 50, 2000, 1900))
    if digits == 3:
        return np.where(written // 100 == 1, written + TAIWAN_ERA, 0)
    is_buddhist = (written > LAST_YEAR) & (written < 2100 + BUDDHIST_LEAD)
    return written - BUDDHIST_LEAD * is_buddhist if digits == 4 else 0 * written


def _days(years: Ints, months: Ints, days: Ints) -> Floats:
    exists = (months >= 1) & (months <= 12) & (days >= 1)
    known = exists & (years >= FIRST_YEAR) & (years <= LAST_YEAR)
    index = np.where(known, 12 * (years - FIRST_YEAR) + months - 1, 0)
    found = _MONTH_STARTS[index] + days - 1
    result = np.where(known & (found < _MONTH_STARTS[index + 1]), found, np.nan)
    if (persian := (years >= PERSIAN_YEARS[0]) & (years <= PERSIAN_YEARS[1])).any():
        # Six months of 31 days, then months of 30, and 8 leap years in 33.
        before = 365 * (years - 1) + (8 * years + 21) // 33 + 30 * (months - 1) + np.minimum(months - 1, 6)
        return np.where(
            persian & exists & (days <= 30 + (months <= 6)), PERSIAN_EPOCH + before + days, result
        )
    return result


def _with_numbers(readings: Readings, numbers: Floats) -> Readings:
    """Read large numbers that spell no dates as Unix times, and five digits as a spreadsheet's days."""
    given = np.isfinite(numbers)
    sizes = np.sort(np.abs(numbers[given]))
    if len(sizes) and sizes[len(sizes) // 2] >= 1e8 and readings.dated[given].mean() < 0.9:
        rows, seconds = given, _unix_seconds(numbers[given], sizes[len(sizes) // 2])
        readings.times[rows] = seconds % DAY_SECONDS
    else:
        rows = (numbers >= 1e4) & (numbers < 1e5)
        seconds = np.floor((numbers[rows] - SPREADSHEET_EPOCH) * DAY_SECONDS + 0.5)
        readings.times[rows] = np.where(seconds % DAY_SECONDS == 0, np.nan, seconds % DAY_SECONDS)
    readings.days[:, rows] = np.floor(seconds / DAY_SECONDS)
    return readings


def _unix_seconds(numbers: Floats, usual: float) -> Floats:
    """Convert Unix times to seconds. Binance changed its unit midway, so each time's size tells."""
    units = np.select([numbers >= unit * 1e8 for unit in (1e9, 1e6, 1e3)], [1e9, 1e6, 1e3], 1)
    if not ((numbers >= units * 1e9) & (numbers < units * 4e9)).all():
        units[:] = next(unit for unit in (1e9, 1e6, 1e3, 1) if usual >= unit * 1e8)
    return np.where(np.abs(numbers / units) > 1e10, np.nan, np.floor(numbers / units))


def seconds_of(texts: list[str]) -> Floats:
    """Read times such as 9:30, 9:30:00 AM, 930 or 093000 as seconds. Any other text gives NaN."""
    texts = [text.strip() for text in texts]
    width = 4 if max(map(len, texts), default=0) <= 4 else 6
    written = [f"19700101 {text.zfill(width) if text.isdigit() else text}" for text in texts]
    readings = readings_of([text if len(text) > 9 else "" for text in written])
    return np.where(readings.dated, np.nan_to_num(readings.times), np.nan)


def day_in_file_name(name: str) -> float:
    """The day of a one-day exchange file with no date column, such as BSE's EQ060521.CSV."""
    if match := re.search(r"(?i)(?<![A-Z])EQ(?:_ISINCODE_)?([0-9]{2})([0-9]{2})([0-9]{2})(?![0-9])", name):
        return float(readings_of(["-".join(match.groups())]).days[0, 0])
    if match := re.search(r"(?<![0-9])([0-9]{4})[-_.]?([0-9]{2})[-_.]?([0-9]{2})(?![0-9])", name):
        return float(readings_of(["-".join(match.groups())]).days[0, 0])
    return np.nan
