"""Parse numbers as people write them: either decimal mark, grouped thousands, a currency, K, M or B."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise, starmap
from string import ascii_lowercase
from typing import SupportsInt, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tickercast.prices.read.vocabulary import VOCABULARY
from tickercast.support.arrays import Bools, Floats, Ints

Cells: TypeAlias = pa.Array | pa.ChunkedArray
POWERS: dict[str, int] = VOCABULARY["powers"]
LARGEST_PRICE_POWER = 6
"""Beside a price, B is a bid and T a trade."""
ANY_POWER = 99
SAMPLE = 2000

_UNITS = [*VOCABULARY["currencies"], "%"]
_GROUP_MARKS = {".": ", '’", ",": ". '’"}
_FOREIGN = f"[^{VOCABULARY['neverCurrencies']}{''.join([*_UNITS, *POWERS])}]"
"""Any other letter or sign may be a currency's, perhaps in the wrong encoding. It stands as ¤."""
_AROUND_DIGITS = "".join({*"".join([*_UNITS, *POWERS]), *" +-−()'=\"¤", *ascii_lowercase})


@cache
def _pattern(mark: str, largest_power: int | None = None) -> str:
    unit = f"(?:{'|'.join(map(re.escape, _UNITS))}|¤)"
    # After a volume, an unknown word may be a multiple.
    ending = unit.replace("|¤", "" if largest_power == ANY_POWER else r"|[a-z]?¤{1,3}\.?")
    power = "|".join(word for word, power in POWERS.items() if power <= (largest_power or power))
    group = f"[{_GROUP_MARKS[mark]}]"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    digits = f"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    sign = f"(?:[-+−(] ?(?:{unit} ?)?|{unit} ?[-+−]?)?"
    return f"""^(?:'|=")?{sign}{digits}(?:e[-+]?[0-9]{{1,3}}| ?(?:{power})\\.?)?(?: ?{ending})?[)"]?$"""


def tidy(cells: Cells) -> Cells:
    """Normalise text to plain digits and spaces, in lower case."""
    if pc.all(pc.string_is_ascii(cells)).as_py() is False:
        cells = pc.replace_substring_regex(pc.utf8_lower(cells), _FOREIGN, "¤")
        cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKC"), "[\u200b-\u200f\ufeff]", "")
    return pc.replace_substring(pc.utf8_trim_whitespace(pc.utf8_lower(cells)), "rs.", "rs")


def is_text(cells: Cells) -> bool:
    return bool(cells.type == pa.string())


def text_at(cells: Cells, row: SupportsInt) -> str:
    value = cells[int(row)].as_py()
    return "" if value is None else str(value).strip()


def distinct_texts(cells: Cells) -> tuple[pa.Array, Ints]:
    """A column's distinct texts in the order that they first appear, and which of them each row has."""
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    encoded = encoded.combine_chunks() if isinstance(encoded, pa.ChunkedArray) else encoded
    return encoded.dictionary.cast(pa.string()).fill_null(""), np.asarray(encoded.indices)


def matches(cells: Cells, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(cells, pattern))


def are_numbers(texts: list[str] | pa.Array) -> Bools:
    cells = tidy(pa.array(texts, pa.string()))
    return matches(cells, _pattern(".")) | matches(cells, _pattern(","))


def mark_votes(columns: Sequence[Cells]) -> list[tuple[int, str]]:
    """Vote on each column's decimal mark, and give one of its cells that reads both ways.

    A vote is the cells that need a point, less those that need a comma. All columns are matched at once,
    since compiling a pattern takes longer than running it.
    """
    samples = [cells.take(np.arange(0, len(cells), len(cells) // SAMPLE + 1)) for cells in columns]
    texts = tidy(pa.chunked_array(samples, pa.string()).combine_chunks())
    point, comma = matches(texts, _pattern(".")), matches(texts, _pattern(","))
    either = point & comma & matches(texts, "[0-9][.,][0-9]")

    def votes_in(start: int, end: int) -> tuple[int, str]:
        examples = start + np.flatnonzero(either[start:end])
        votes = int(point[start:end].sum() - comma[start:end].sum())
        return votes, text_at(texts, examples[0]) if len(examples) else ""

    return list(starmap(votes_in, pairwise(accumulate(map(len, samples), initial=0))))


def to_numbers(cells: Cells, mark: str, largest_power: int = ANY_POWER) -> Floats:
    """Read cells as numbers, or NaN. Only those with more than digits and a mark take the slow path."""
    rest = pc.ascii_trim(cells, "0123456789")
    left, lengths = np.asarray(pc.binary_length(rest)), np.asarray(pc.binary_length(cells))
    bare = ((left == 0) | np.asarray(pc.equal(rest, mark))) & (lengths > left)
    formatted = np.flatnonzero(~bare & (lengths > 0))
    digits = cells if bare.all() else pc.if_else(bare, cells, "nan")
    pointed = digits if mark == "." else pc.replace_substring(digits, mark, ".")
    values: Floats = np.asarray(pointed.cast(pa.float64())).copy()
    if len(formatted):
        texts, codes = distinct_texts(cells.take(formatted))
        values[formatted] = _parse_formatted_numbers(texts, mark, largest_power)[codes]
    return values


def _parse_formatted_numbers(cells: Cells, mark: str, largest_power: int) -> Floats:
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
