"""Look up what a header means, in the vocabulary that the browser also loads."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from tickercast.spec import load_spec

VOCABULARY = load_spec("vocabulary")
TICKER = re.compile(r"\^?[A-Z0-9][A-Z0-9.=&/-]{0,19}")
LONGEST_HEADER = 200


class Term(NamedTuple):
    role: str
    rank: float
    """Among columns of one role, the lowest wins."""
    symbol: str = ""
    """Of a header such as `AAPL.Close`."""


def words_of(text: str) -> list[str]:
    """Runs of letters or of digits, in lower case and without accents."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return _WORDS(text.lower())


def key_of(text: str) -> str:
    return "".join(words_of(text))


_WORDS = re.compile(
    r"[0-9]+|(?:[^\W\d_]|[\u0900-\u0963\u0e31-\u0e4e])+"
).findall  # Hindi and Thai vowels are marks
_CURRENCIES = [
    "in",
    *(key for key in map(key_of, VOCABULARY["currencies"]) if not re.fullmatch("[psca]?", key)),
]
TERMS = {
    key_of(word): Term(role, rank)
    for role, words in VOCABULARY["roles"].items()
    for rank, word in enumerate(words)
}


def is_not_a_price(header: str) -> bool:
    """Whether a header names something else, such as "Prev. close" or "Change %"."""
    return bool(re.search(VOCABULARY["notPrices"], header.lower()))


@lru_cache(maxsize=4096)
def term_of(header: str) -> Term | None:
    if len(header) > LONGEST_HEADER or "%" in header:
        return None
    if term := _plain_term(header):
        return term
    bare = header.strip("()'\" ")
    for gap in re.finditer(r"[ _.,:()'\"|]+", bare):
        left, right = bare[: gap.start()], bare[gap.end() :]
        for word, symbol in ((left, right), (right, left)):
            if (term := _plain_term(word)) and TICKER.fullmatch(symbol) and not is_not_a_price(symbol):
                return term._replace(symbol=symbol)
    word, *remark = re.split(r"[(\[（]", header, maxsplit=1)  # noqa: RUF001
    if remark and not is_not_a_price(remark[0]) and (term := _plain_term(word)):
        return term._replace(rank=term.rank + 1000)
    return Term("volume", 2000) if _is_volume(header.lower()) else None


def _is_volume(header: str) -> bool:
    """Whether a header names the volume, as "Volume traded" does and "Avg volume" or "Implied vol" don't."""
    return bool(
        re.search(VOCABULARY["volumeHeaders"], header) and not re.search(VOCABULARY["notVolumes"], header)
    )


def is_ticker_header(text: str) -> bool:
    """Whether a header is a ticker: AAPL, or as Bloomberg writes it, AAPL US Equity."""
    return bool(TICKER.fullmatch(re.sub(VOCABULARY["tickerEndings"], "", text)))


def _plain_term(header: str) -> Term | None:
    """A known word, perhaps numbered ("4. close") or with its currency ("Close in EUR", "priceUsd")."""
    words = words_of(re.sub(r"^\d[a-z]?\. |(?<=[a-z])(?=[A-Z])", " ", header))
    if term := TERMS.get("".join(words)):
        return term
    term = TERMS.get("".join(word for word in words if word not in _CURRENCIES))
    # Of "Volume BTC" and "Volume USD", the same one wins whichever comes first.
    return term and term._replace(
        rank=term.rank + sum(_CURRENCIES.index(word) for word in words if word in _CURRENCIES) / 1000
    )
