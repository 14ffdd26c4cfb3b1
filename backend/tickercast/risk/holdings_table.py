"""Read holdings from the site's export, a plain list, a dict or a frame. Brokers' files are the site's job.

web/src/risk/holdingsTable.ts writes the export.
"""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from tickercast.prices.messages import refusal
from tickercast.prices.read.decimal_marks import mark_of
from tickercast.prices.read.numbers import are_numbers, mark_votes, to_numbers
from tickercast.prices.read.text import SAMPLE_BYTES, decoded
from tickercast.prices.read.vocabulary import key_of
from tickercast.prices.security import Security
from tickercast.prices.units import HUNDREDTHS, currency_of, unit_of
from tickercast.risk.currencies import Pair, Rates
from tickercast.risk.holdings import Holding, cash, summed
from tickercast.risk.series import RULES
from tickercast.spec import load_spec
from tickercast.support.errors import TickercastError

HoldingsLike = str | Path | Mapping[str, float] | pd.DataFrame | pd.Series
LARGEST_FILE, MOST_ROWS, MOST_TITLE_ROWS = 2 * 1024**2, 3000, 30

_WORDS = load_spec("holdings")
_EXPORTED = "name priced_in isin security_id listed_in broker_price broker_currency total_in rates"
_HEADERS = {role: _WORDS["columns"][role].split(", ") for role in ("symbol", "quantity", "currency", "kind")}
_HEADERS |= {name: [name] for name in _EXPORTED.split()}
_BROKERS_ONLY = {
    key_of(word)
    for role in ("side", "shortQuantity", "strike", "multiplier")
    for word in _WORDS["columns"][role].split(", ")
}
"""Headers of columns that change what a quantity means."""
_CASH = re.compile(rf"\$?(?:(\w{{3}}) )?(?:{_WORDS['cash']})(?: \((.*)\)|[ :_-](\w{{3,4}}))?", re.IGNORECASE)
_OTHER_KIND = re.compile("|".join(_WORDS[kind] for kind in ("short", "sale", "contract")), re.IGNORECASE)
_MONEY_FUND = re.compile(RULES["identity"]["moneyFund"], re.IGNORECASE)
_USE_THE_SITE = "Import a broker's file in the site's Portfolio view, and give its Export here."

Cells = dict[str, str]


@dataclass(frozen=True)
class HoldingsTable:
    holdings: list[Holding]
    total_in: str
    rates: Rates


def read_holdings(given: HoldingsLike, decimal: str | None = None) -> HoldingsTable:
    """Read the holdings, with their lots added up. A row that can't be read is an error that names it."""
    if isinstance(given, Mapping | pd.Series):
        given = pd.DataFrame(list(given.items()), columns=["symbol", "quantity"], dtype=object)
    if isinstance(given, pd.DataFrame):
        name, rows, usual_mark = "The table of holdings", _rows_of_frame(given), "."
    elif isinstance(given, str | Path):
        name, (rows, usual_mark) = Path(given).name, _rows_of_file(Path(given).expanduser())
    else:
        raise TickercastError(
            f"Give holdings as a file, a dict or a frame. Received: {type(given).__name__}."
        )
    records = _records_of(_below_title({number: row for number, row in rows.items() if any(row)}), name)
    if len(records) > MOST_ROWS:
        raise TickercastError(
            f"{name} can have {MOST_ROWS:,} rows. Received: {len(records):,}. Add up the lots."
        )
    numbers = [cells.get(column, "") for cells in records.values() for column in ("quantity", "broker_price")]
    [(votes, doubtful)] = mark_votes([pa.array(numbers, pa.string())])
    mark = decimal or mark_of(votes) or usual_mark
    if not mark and doubtful:
        raise refusal("decimalMark", name=name, example=doubtful)
    lots = [_holding_in(cells, mark or ".", f"{name}, row {number}") for number, cells in records.items()]
    if not (holdings := summed(lots)):
        raise TickercastError(f"{name}: nothing is held. Give a row of symbol,quantity for each holding.")
    total_in = next(filter(None, (unit_of(cells.get("total_in", "")) for cells in records.values())), "")
    rates = [rate for cells in records.values() for rate in cells.get("rates", "").split()]
    return HoldingsTable(holdings, currency_of(total_in), parse_rates(rates))


def parse_rates(given: Mapping[str, Any] | Iterable[str]) -> dict[Pair, float]:
    """Read rates such as "EUR/USD=1.09" or {"EUR/USD": 1.09}, which say that a euro is 1.09 dollars."""
    if isinstance(given, Mapping):
        given = [f"{pair}={rate}" for pair, rate in given.items()]
    rates = {}
    for text in given.split() if isinstance(given, str) else given:
        found = re.fullmatch(
            r"([A-Z]{3,4})/([A-Z]{3,4})=(\d*\.?\d+(?:E-?\d\d?)?)", text.upper().replace(" ", "")
        )
        if not found or not float(found[3]) or any(code in text for code in HUNDREDTHS):
            raise TickercastError(
                f"Write each of `rates` like EUR/USD=1.09, in whole currencies. Received: {text}."
            )
        rates[found[1], found[2]] = float(found[3])
    return rates


def _rows_of_frame(frame: pd.DataFrame) -> dict[int, list[str]]:
    if not isinstance(frame.index, pd.RangeIndex) and "symbol" not in _places_in(map(str, frame.columns)):
        frame = frame.rename_axis("symbol").reset_index()
    rows = [map(str, frame.columns), *frame.astype(str).fillna("").to_numpy()]
    return {number: [cell.strip() for cell in row] for number, row in enumerate(rows)}


def _rows_of_file(path: Path) -> tuple[dict[int, list[str]], str]:
    """The rows by their numbers, and the decimal mark if this kind of file has just one."""
    if not path.is_file():
        raise TickercastError(f"There is no file {path}. Give the site's export, or rows of symbol,quantity.")
    if path.stat().st_size > LARGEST_FILE:
        raise refusal("tooLarge", name=path.name, limit="2 MB for holdings")
    content = path.read_bytes()
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise TickercastError(f"{path.name} is not a CSV. Save it as one. {_USE_THE_SITE}")
    with decoded(io.BytesIO(content), content[:SAMPLE_BYTES]) as file:
        lines = [re.sub("^sep=.$", "", line.strip("\ufeff ")) for line in file.read().split("\n")]
    headers = (line for line in lines[:MOST_TITLE_ROWS] if _is_header(re.split("[\t;|,]", line)))
    first = next(headers, None) or next(filter(None, lines), "")
    # In "AAPL 1,000" the comma is the number's.
    is_typed = re.fullmatch(r"[^,;|\t]+ [-+−]?[\d.,]+", first)
    separator = next((one for one in "\t;|," if one in first and not is_typed), None)
    try:
        rows = (
            list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
            if separator
            else [one.rsplit(None, 1) for one in lines]
        )
    except csv.Error as error:
        raise refusal("strayQuote", name=path.name) from error
    # The export puts an apostrophe before text that a spreadsheet would run.
    cells = {number: [cell.strip().removeprefix("'") for cell in row] for number, row in enumerate(rows, 1)}
    return cells, "." if separator == "," else ""


def _places_in(header: Iterable[str]) -> dict[str, int]:
    """The place of each column that is read. Where two headers could be one column, the earlier word wins."""
    keys = [key_of(text) for text in header]
    found = {
        name: [keys.index(key) for key in map(key_of, words) if key in keys]
        for name, words in _HEADERS.items()
    }
    return {name: places[0] for name, places in found.items() if places}


def _is_header(row: Iterable[str]) -> bool:
    return {"symbol", "quantity"} <= _places_in(row).keys()


def _is_holding(row: list[str]) -> bool:
    return len(row) in (2, 3) and bool(are_numbers([row[1]])[0])


def _below_title(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """The rows from the header on. What may be a holding is never dropped as a title."""
    for top, row in islice(rows.items(), MOST_TITLE_ROWS):
        if _is_holding(row):
            break
        if _is_header(row):
            return {number: below for number, below in rows.items() if number >= top}
    return rows


def _records_of(rows: dict[int, list[str]], name: str) -> dict[int, Cells]:
    """Each row's cells by column, without the header and any total."""
    first = next(iter(rows.values()), [])
    places, width = _places_in(first), len(first)
    if _is_header(first):
        others = [text for place, text in enumerate(first) if place not in places.values()]
        if unread := [text for text in others if key_of(text) in _BROKERS_ONLY]:
            raise TickercastError(
                f"{name} has a column {unread[0]}, which is not read. Make a short's quantity negative. "
                f"{_USE_THE_SITE}"
            )
        rows = {number: row for number, row in rows.items() if row != first}
    elif not rows or _is_holding(first):
        places, width = {"symbol": 0, "quantity": 1, "currency": 2}, 3
    else:
        raise TickercastError(
            f"{name} needs the columns symbol,quantity and perhaps currency. {_USE_THE_SITE}"
        )
    for number, row in rows.items():
        if any(row[width:]):
            raise TickercastError(f"{name}, row {number} has more cells than columns. Write 1,000 as 1000.")
    records = {
        number: {column: row[place] for column, place in places.items() if place < len(row)}
        for number, row in rows.items()
    }
    return {number: cells for number, cells in records.items() if not _is_total(cells)}


def _is_total(cells: Cells) -> bool:
    """TOTAL is also a ticker, but that is in capitals and has a quantity."""
    symbol = cells.get("symbol", "")
    is_ticker = symbol.isupper() and cells.get("quantity")
    return bool(re.fullmatch(f"({_WORDS['total']}):?", symbol, re.IGNORECASE)) and not is_ticker


def _holding_in(cells: Cells, mark: str, row: str) -> Holding:
    symbol, written = cells.get("symbol", ""), cells.get("quantity", "")
    if not symbol:
        raise TickercastError(f"{row} has no symbol. Add one, or delete the row.")
    row = f"{row} ({symbol[:40]})"
    if not written:
        raise TickercastError(f"{row} has no quantity. Add one, or delete the row.")
    if _OTHER_KIND.fullmatch(kind := cells.get("kind", "")):
        raise TickercastError(
            f'{row} is "{kind}". Give only shares and cash, and a short as a negative quantity.'
        )
    quantity, price = to_numbers(pa.array([written, cells.get("broker_price", "")]), mark).tolist()
    currency, unit, listed_in, quoted_in = (
        _unit_in(cells.get(column, ""), row)
        for column in ("currency", "priced_in", "listed_in", "broker_currency")
    )
    is_exported = "total_in" in cells
    cash_unit = _cash_unit(symbol, unit or currency, is_exported)
    # Money or a percentage is no number of shares, and euros are no amount of dollars.
    sign = re.sub(r"[-+−()\d\s.,'’]|(?<=\d)[eEkK]\b|(?<=\d)[eE](?=\d)", "", written)
    is_own_sign = cash_unit is not None and (sign == "$" or unit_of(sign) == cash_unit != "")
    if not math.isfinite(quantity) or (sign and not is_own_sign):
        raise TickercastError(
            f'{row}: write "{written[:40]}" as a plain number, such as 10, or -5 for a short.'
        )
    if cash_unit is not None:
        return cash(quantity, cash_unit)
    unit = unit or (currency if currency in HUNDREDTHS else "")
    security = Security(
        id=cells.get("security_id", ""),
        isin=cells.get("isin", ""),
        # In a list of one's own, a name is just a label.
        name=cells.get("name", "") if is_exported else "",
        currency=listed_in or quoted_in or currency,
    )
    return Holding(
        symbol, quantity, False, unit, security, price if price > 0 else None, quoted_in or currency
    )


def _cash_unit(symbol: str, stated: str, is_exported: bool) -> str | None:
    """The currency of a row of cash, which is empty if unknown. None for a security."""
    # CASH and USD are also tickers. The export calls all its cash "Cash (USD)".
    if is_exported and not symbol.startswith("Cash ("):
        return None
    if found := _CASH.fullmatch(symbol):
        return unit_of(found[1] or found[2] or found[3] or "") or stated
    if _MONEY_FUND.fullmatch(symbol):
        return "USD"
    return stated if symbol == stated else None


def _unit_in(text: str, row: str) -> str:
    if text and not unit_of(text):
        raise TickercastError(
            f'{row}: write the currency "{text[:40]}" as a code such as USD, or GBp for pence.'
        )
    return unit_of(text)
