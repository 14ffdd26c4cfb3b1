"""Numbers as people write them: either decimal mark, grouped thousands, a currency, K, M or B."""

import re
from functools import cache
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tickercast.prices.read.words import VOCABULARY
from tickercast.support.arrays import Bools, Floats

Cells: TypeAlias = pa.Array | pa.ChunkedArray
POWERS: dict[str, int] = VOCABULARY["powers"]
LARGEST_PRICE_POWER = 6
"""Beside a price, B is a bid and T a trade."""
SAMPLE = 2000

_UNITS = [*VOCABULARY["currencies"], "%"]
_GROUP_MARKS = {".": ", '’", ",": ". '’"}
_AROUND_DIGITS = "".join({*"".join([*_UNITS, *POWERS]), *" +-−()'=\""})


@cache
def _pattern(mark: str, largest_power: int = 99) -> str:
    unit = f"(?:{'|'.join(map(re.escape, _UNITS))})"
    power = "|".join(word for word, power in POWERS.items() if power <= largest_power)
    group = f"[{_GROUP_MARKS[mark]}]"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    digits = f"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    sign = f"(?:[-+−(] ?(?:{unit} ?)?|{unit} ?[-+−]?)?"
    return f"""^(?:'|=")?{sign}{digits}(?:e[-+]?[0-9]{{1,3}}| ?(?:{power})\\.?)?(?: ?{unit})?[)"]?$"""


def tidy(cells: Cells) -> Cells:
    """Plain digits and spaces, in lower case."""
    if pc.all(pc.string_is_ascii(cells)).as_py() is False:
        cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKC"), "[\u200b-\u200f\ufeff]", "")
    return pc.replace_substring(pc.utf8_trim_whitespace(pc.utf8_lower(cells)), "rs.", "rs")


def matches(cells: Cells, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(cells, pattern))


def are_numbers(texts: list[str]) -> Bools:
    cells = tidy(pa.array(texts, pa.string()))
    return matches(cells, _pattern(".")) | matches(cells, _pattern(","))


def mark_votes(cells: Cells) -> tuple[int, str]:
    """Cells that need a decimal point, less those that need a comma; and one that reads both ways."""
    sample = tidy(cells.take(np.arange(0, len(cells), len(cells) // SAMPLE + 1)))
    point, comma = matches(sample, _pattern(".")), matches(sample, _pattern(","))
    either = np.flatnonzero(point & comma & matches(sample, "[0-9][.,][0-9]"))
    return int(point.sum() - comma.sum()), sample[either[0]].as_py() if len(either) else ""


def to_numbers(cells: Cells, mark: str, largest_power: int = 99) -> Floats:
    """NaN where a cell is no number."""
    if mark == "." and matches(cells, r"^-?[0-9]+(\.[0-9]+)?(e-?[0-9]{1,2})?$").all():
        return np.array(cells.cast(pa.float64()))
    cells = tidy(cells)
    digits = pc.utf8_rtrim(pc.utf8_ltrim(cells, _AROUND_DIGITS), _AROUND_DIGITS + ".,")
    for group in _GROUP_MARKS[mark]:
        digits = pc.replace_substring(digits, group, "")
    digits = pc.replace_substring(digits, ",", ".")
    scaled = f'[0-9.,] ?(?:%s)\\.?(?: ?(?:{"|".join(map(re.escape, _UNITS))}))?[)"]?$'
    if matches(cells, scaled.replace("%s", "|".join(POWERS))).any():
        # As text, because 39.48e6 is exact and 39.48 * 1e6 is not.
        for power in set(POWERS.values()):
            words = "|".join(word for word in POWERS if POWERS[word] == power)
            if (has_power := matches(cells, scaled.replace("%s", words))).any():
                digits = pc.if_else(has_power, pc.binary_join_element_wise(digits, f"e{power}", ""), digits)
    values = pc.if_else(matches(cells, _pattern(mark, largest_power)), digits, "nan").cast(pa.float64())
    return np.asarray(pc.if_else(matches(cells, "^[^0-9]*[-−(]"), pc.negate(values), values))
