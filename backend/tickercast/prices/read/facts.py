"""Find what a file says of its security: in columns, JSON fields, headers, or titles above the table."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from tickercast.prices.read.vocabulary import TERMS, VOCABULARY, key_of
from tickercast.prices.security import Security
from tickercast.prices.units import HUNDREDTHS, UNITS, currency_of, unit_of
from tickercast.spec import load_spec

Facts = list[tuple[str, str]]
"""Fields of `Security`, each with a text that may state it. For each field, the first valid text counts."""

SPEC = load_spec("facts")
SHARED = ("currency", "exchange")
"""What a title may say of several symbols at once."""
_LONGEST_TEXT = 200
_USUAL_UNITS = {*UNITS["exchanges"].values(), *map(currency_of, HUNDREDTHS)}


def _by_word(meanings: dict[str, list[str]]) -> dict[str, str]:
    return {key_of(word): meaning for meaning, words in meanings.items() for word in [meaning, *words]}


_LABELS = _by_word(SPEC["labels"]) | {key: t.role for key, t in TERMS.items() if t.role in SPEC["labels"]}
del _LABELS["lot"]  # alone, it heads the volume in Istanbul and Jakarta
_KINDS, _EXCHANGES = _by_word(SPEC["kinds"]), _by_word(SPEC["exchanges"])


def field_of(label: str) -> str | None:
    """The field that a header or a key names, such as `exchange` for "exchangeName"."""
    return _LABELS.get(key_of(label[:_LONGEST_TEXT]))


def security_of(facts: Facts) -> Security:
    fields: dict[str, Any] = {}
    for field, text in facts:
        if field not in fields and (value := _parse(field, text[:_LONGEST_TEXT].strip())):
            fields[field] = value
    return Security(**fields)


def facts_in_titles(rows: Iterable[list[str]]) -> Facts:
    """Find labelled values ("Currency: GBX", or in two cells), and then those in running text."""
    labelled: Facts = []
    mentioned: Facts = []
    for row in rows:
        texts = [text[:_LONGEST_TEXT].strip() for text in row if text.strip()]
        pieces = [piece.strip() for text in texts for piece in re.split("[:|,;]", text) if piece.strip()]
        for at, label in enumerate(pieces[:-1]):
            # A row of labels has its values below it, and not beside it.
            if (field := field_of(label)) and not field_of(pieces[at + 1]):
                labelled.append((field, pieces[at + 1]))
        for text in texts:
            mentioned += [("isin", text), *_units(_unit_phrases(text))]
            mentioned += [("name", name) for name in re.findall(SPEC["nameInTitle"], text)]
    return labelled + mentioned


def facts_in_close(header: str, cells: list[str]) -> Facts:
    """Find the unit in a header such as "Close (GBX)" or "priceUsd", in a row of units, or beside a price."""
    words = re.split(r"[ _.,:()\[\]（）]+|(?<=[a-z])(?=[A-Z])", re.sub(SPEC["shareClass"], "", header))  # noqa: RUF001
    beside = [re.sub(r"[0-9.,'()\[\]]", "", text) for text in cells]
    return list(_units([*_unit_phrases(header), *(word for word in words[1:] if word != "p"), *beside]))


def _unit_phrases(text: str) -> list[str]:
    """Find what follows "in" or a bracket, but not a fund's share class, which it may not trade in."""
    return re.findall(SPEC["unitInText"], re.sub(SPEC["shareClass"], "", text))


def _units(phrases: list[str]) -> Iterator[tuple[str, str]]:
    """Find well-known units in unlabelled text. Not any code will do: COP is also a ticker."""
    for phrase in map(str.strip, phrases):
        for text in (phrase, phrase.split(" ")[0]):
            if unit_of(text) in _USUAL_UNITS and text != "P":  # Datastream's (P) is for price
                yield "currency", text


def _parse(field: str, text: str) -> str | int | None:
    if text.upper() in VOCABULARY["unfilledCells"]:
        return None
    if field == "isin":
        return next(filter(_has_check_digit, re.findall(SPEC["isin"], text)), None)
    if field == "lot":
        return (
            int(lot[1].replace(",", ""))
            if (lot := re.match(r"([0-9][0-9,]{0,6})(\.0+)?( |株|股|$)", text))
            else None
        )
    if field in ("kind", "exchange"):
        return (_KINDS if field == "kind" else _EXCHANGES).get(key_of(text))
    if field == "currency":
        return unit_of(text)
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", unicodedata.normalize("NFC", text)).strip()


def _has_check_digit(isin: str) -> bool:
    """Whether an ISIN passes Luhn's check, with its letters written as 10 to 35."""
    digits = "".join(str(int(character, 36)) for character in isin)[::-1]
    return sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(digits)) % 10 == 0
