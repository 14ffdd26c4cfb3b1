"""Work out a table's layout: which column holds what."""

import re
from dataclasses import dataclass, field, replace

from tickercast.prices.messages import refusal, some_of
from tickercast.prices.options import ReadOptions
from tickercast.prices.read.chain_entries import is_chain
from tickercast.prices.read.dates import day_in_file_name
from tickercast.prices.read.facts import Facts, facts_in_titles, field_of
from tickercast.prices.read.header import Header, Rows, cell, find_header, terms_of
from tickercast.prices.read.inference import (
    BAR,
    RULES,
    Columns,
    Logs,
    bar_in,
    bar_in_usual_order,
    prices_in,
    volume_in,
)
from tickercast.prices.read.numbers import are_numbers
from tickercast.prices.read.sample import Sample, sample_of
from tickercast.prices.read.vocabulary import (
    TICKER,
    VOCABULARY,
    Term,
    is_not_a_price,
    is_ticker_header,
    key_of,
)
from tickercast.support.errors import TickercastError

LABELS = ("symbol", "name", "series", "currency")
Groups = dict[str, Columns]
"""The number columns of each symbol that the header names, or of "" where it names none."""


@dataclass(frozen=True)
class ReadRequest:
    """What is wanted of a table."""

    options: ReadOptions
    any_numbers: bool = False
    """With no close, each column of numbers is a series of its own."""


@dataclass(frozen=True)
class Layout:
    header: Header
    date: int | None
    """None where the file's name gives the date."""
    labels: Columns
    sample: Sample
    groups: Groups = field(default_factory=dict)
    inferred: Columns = field(default_factory=dict)
    """Those that their numbers told."""
    others: Groups = field(default_factory=dict)
    """Each symbol's other columns of numbers, by header."""
    fact_columns: tuple[tuple[str, int], ...] = ()
    """The columns that may describe the security, each with the field that it names."""
    titles: Facts = field(default_factory=list)
    """What the rows above the header say of it."""

    def date_of(self, group: Columns) -> int | None:
        """Find a group's column of dates. A table that stands beside others has its own."""
        return next(
            (date for date, span in self.header.side_by_side if min(group.values()) in span), self.date
        )

    @property
    def used(self) -> set[int]:
        numbers = {
            column for group in (*self.groups.values(), *self.others.values()) for column in group.values()
        }
        others = {*map(self.date_of, self.groups.values()), self.sample.clock, *self.sample.keys}
        others |= {column for _, column in self.fact_columns}
        return {*numbers, *self.labels.values(), *(column for column in others if column is not None)}


def ask_for_columns(key: str, name: str, header: Header, **values: object) -> TickercastError:
    names = [text[:30] or f"column {at + 1}" for at, text in enumerate(header.names[:12])]
    return refusal(key, name=name, headers=some_of(names, len(header.names)), **values)


def find_layout(head: Rows, name: str, request: ReadRequest) -> Layout:
    if not request.options.columns and is_chain(head):
        raise refusal("isChain", name=name)
    header = find_header(head)
    terms = terms_of(header.names)
    numeric = _numeric_columns(header, terms, name)
    chosen = request.options.columns or {}
    named = {role: _column_named(role, wanted, name, header) for role, wanted in chosen.items()}
    if "date" in named:
        header = replace(header, date=named.pop("date"), side_by_side=())
    groups = _known_groups(header, terms, {header.date, *named.values()} - {named.get("close")})
    labels = {role: groups[""].pop(role) for role in LABELS if role in groups[""]}
    labels |= {role: named.pop(role) for role in LABELS if role in named}
    if "symbol" not in labels and "name" in labels:
        labels["symbol"] = labels.pop("name")
    if not any(header.names):
        labels = _ticker_column(header, numeric) | labels
    if header.date is None and not ("symbol" in labels and day_in_file_name(name) > 0):
        raise ask_for_columns("noDate", name, header)

    if "close" in named and groups[""].get("close") != named["close"]:  # the bar that is known is not its own
        groups[""] = {role: column for role, column in groups[""].items() if role == "volume"}
    groups[""] |= named
    taken = {header.date, *dict(header.side_by_side), *labels.values(), *named.values()}
    layout = Layout(header, header.date, labels, sample_of(header, terms, labels.get("symbol"), taken))
    taken |= {layout.sample.clock, *(at for at, term in enumerate(terms) if term and term.role == "date")}
    others = [column for column in numeric if column not in taken]
    layout = _with_prices(layout, groups, others, request.any_numbers)
    if not layout.groups:
        raise ask_for_columns("noClose", name, header)
    # A long average is empty in all the first rows.
    blank = [at for at in range(len(terms)) if at not in taken and _starts_empty(header, at)]
    return replace(
        layout,
        others=_other_columns(layout, sorted({*others, *blank})),
        fact_columns=_fact_columns(header, labels),
        titles=facts_in_titles(head[: max(0, header.first_row - any(header.names))]),
    )


def _fact_columns(header: Header, labels: Columns) -> tuple[tuple[str, int], ...]:
    """Find the columns that describe the security, but not names that stand in for the symbols."""
    named = [(role, labels[role]) for role in ("name", "currency") if role in labels]
    found = [(fact, at) for at, name in enumerate(header.names) if (fact := field_of(name))]
    return (*named, *(pair for pair in found if pair not in named and pair != ("name", labels.get("symbol"))))


def _other_columns(layout: Layout, spare: list[int]) -> Groups:
    """Give each spare column to its symbol. Among several symbols, it must stand under its own."""
    header, others = layout.header, Groups()
    priced = {column for group in layout.groups.values() for column in group.values()}
    for column in spare:
        above = cell(header.symbols, column)
        owner = next(iter(layout.groups)) if len(layout.groups) == 1 else above
        if header.names[column] and column not in priced and owner in layout.groups:
            others.setdefault(owner, {}).setdefault(header.names[column].strip(), column)
    return others


def _numeric_columns(header: Header, terms: list[Term | None], name: str) -> list[int]:
    """The columns with a number among the first rows. Refuses what is no table at all."""
    width = len(header.names)
    numbers = are_numbers([cell(row, column) for row in header.samples for column in range(width)])
    numeric = [column for column in range(width) if column != header.date and numbers[column::width].any()]
    is_headed = 2 * sum(map(bool, terms)) > width
    has_figures = any(numbers[column::width].sum() > max(2, len(header.samples) / 2) for column in numeric)
    if not header.samples or not (is_headed or has_figures or header.date is not None):
        raise refusal("noRows" if is_headed else "noTable", name=name)
    return numeric


def _has_close(columns: Columns) -> bool:
    return "close" in columns or "adj_close" in columns


def _column_named(role: str, wanted: str | int, name: str, header: Header) -> int:
    if role not in VOCABULARY["roles"]:
        raise refusal("noSuchRole", role=role, roles=", ".join(VOCABULARY["roles"]))
    keys = [key_of(text) for text in header.names]
    if wanted in header.names:
        return header.names.index(str(wanted))
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(keys):
        return int(wanted) - 1
    if key_of(str(wanted)) in filter(None, keys):
        return keys.index(key_of(str(wanted)))
    raise ask_for_columns("noSuchColumn", name, header, column=wanted)


def _known_groups(header: Header, terms: list[Term | None], taken: set[int | None]) -> Groups:
    def preference(column: int, term: Term) -> tuple[bool, float, int]:
        idle = term.role not in LABELS and not re.search("[1-9]", "".join(header.texts(column)))
        return idle, term.rank, column

    groups: Groups = {"": {}}
    known = [(column, term) for column, term in enumerate(terms) if term and term.role != "date"]
    for column, term in known:
        groups.setdefault(header.symbols[column] if header.symbols else term.symbol, {})
    for column, term in sorted(known, key=lambda pair: preference(*pair)):
        if column not in taken:
            group = groups[header.symbols[column] if header.symbols else term.symbol]
            rival = group.setdefault(term.role, column)
            if term.role == "close" and rival != column and header.names[rival] == header.names[column]:
                return {"": {}}  # tables side by side, with no titles: only the user knows which is meant
    return groups


def _ticker_column(header: Header, numeric: list[int]) -> Columns:
    for column in range(len(header.names)):
        texts = header.texts(column)[: len(header.samples)]
        if column not in (header.date, *numeric) and all(map(TICKER.fullmatch, texts)):
            return {"symbol": column}
    return {}


def _with_prices(layout: Layout, groups: Groups, others: list[int], any_numbers: bool) -> Layout:
    """Find the columns of prices.

    It goes by the headers, and then by the numbers. There are no groups if neither tells.
    """
    header, known = layout.header, groups.pop("")
    groups = {symbol: group for symbol, group in groups.items() if _has_close(group)}
    if groups and not _has_close(known):
        shared = known if len(groups) == 1 else {}
        return replace(layout, groups={symbol: shared | group for symbol, group in groups.items()})
    if header.side_by_side:
        return replace(layout, groups={"": known} if _has_close(known) else _one_close_each(header, others))

    terms = terms_of(header.names)
    unknown = [at for at in others if _is_unknown(terms[at]) and not is_not_a_price(header.names[at])]
    headed = [column for column in others if header.names[column] or not any(header.names)]
    names = [header.names[column] for column in headed]
    are_tickers = len(known) < max(2, len(names) / 5) and all(map(is_ticker_header, names))
    # So many tickers are no one security's columns, whatever their numbers look like.
    is_clearly_wide = are_tickers and len(set(names)) > RULES["mostColumns"]
    logs: Logs = {}
    if unknown and not is_clearly_wide and not known.keys() >= set(BAR):
        logs = layout.sample.logs(sorted({*unknown, *(known[role] for role in BAR if role in known)}))
    if inferred := _inferred_bar(header, logs, known):
        return replace(layout, groups={"": known | inferred}, inferred=inferred)
    if _has_close(known):
        return replace(layout, groups={"": known})

    # A symbol that was listed late, or has been delisted, has no number among the first rows.
    late = [at for at, name in enumerate(header.names) if name and _starts_empty(header, at)]
    late = [at for at in late if at not in layout.labels.values()]
    late = [at for at in late if _may_name_symbol(header.names[at], are_tickers and len(names) > 1)]
    wide = {header.names[column]: {"close": column} for column in sorted(headed + late)}
    if len(headed) == 1 and (any_numbers or not (known or is_not_a_price(names[0]))):
        is_wide = len(wide) > 1 and not layout.labels and (any_numbers or all(map(is_ticker_header, wide)))
        return replace(layout, groups=wide if is_wide else {"": {"close": headed[0]}})
    are_distinct = len(set(names)) == len(names) > 1
    if are_distinct and (any_numbers or are_tickers):
        return replace(layout, groups=wide)
    prices = [column for column in prices_in(logs) if column in headed] if known.keys() <= {"volume"} else []
    if are_distinct and prices == headed:
        return replace(layout, groups=wide)
    if len(prices) == 1:
        return replace(layout, groups={"": known | {"close": prices[0]}}, inferred={"close": prices[0]})
    return layout


def _may_name_symbol(name: str, is_among_tickers: bool) -> bool:
    """Among tickers, AVGO is one too, and no average."""
    return not is_not_a_price(name) or (is_among_tickers and is_ticker_header(name))


def _is_unknown(term: Term | None) -> bool:
    """What looks like a symbol in HIGH_1 is none, where no close has it."""
    return not term or bool(term.symbol)


def _inferred_bar(header: Header, logs: Logs, known: Columns) -> Columns:
    """What the numbers add to the headers, if they agree with them."""
    bar = bar_in(logs, known.get("close"))
    if not bar and not all(is_ticker_header(header.names[column]) for column in logs):
        bar = bar_in_usual_order(logs)
    if not bar or any(known[role] != bar.get(role) for role in BAR if role in known):
        return {}
    return {role: column for role, column in (bar | volume_in(logs, bar)).items() if role not in known}


def _one_close_each(header: Header, numeric: list[int]) -> Groups:
    """Take the one column of numbers in each of several titled tables for its close."""
    titles = [header.symbols[column] for column in numeric] if header.symbols else []
    if len(set(titles)) != len(numeric):
        return {}
    return {title: {"close": column} for title, column in zip(titles, numeric, strict=True)}


def _starts_empty(header: Header, column: int) -> bool:
    return all(cell(row, column).upper() in VOCABULARY["unfilledCells"] for row in header.samples)
