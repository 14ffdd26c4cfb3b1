"""Match all the tables in one backtest to the symbols and horizons, and collect the notes on them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tickercast.forecasts.horizons import year_of
from tickercast.judge.constants import RECORD_HORIZONS
from tickercast.judge.external.alignment import AlignedForecasts, align
from tickercast.judge.external.multi_step import is_multi_step
from tickercast.judge.external.table import ForecastTable
from tickercast.prices.messages import some_of
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Ints
from tickercast.support.errors import TickercastError
from tickercast.support.plurals import plural

UNKNOWABLE = (
    "tickercast can't know what an outside model saw. Its scores are fair only if it was fitted, scaled and "
    "chosen without the days that it forecast."
)
ONE_ORIGIN = (
    "Its rows don't react to the prices, so they are taken as many steps from one origin: the close before "
    "the first date. If that is wrong, add a column called origin or horizon."
)
SYMBOLS_NAMED = 5


class TableSet:
    def __init__(
        self, tables: Mapping[str, ForecastTable], symbols: Collection[str], asked: Sequence[int]
    ) -> None:
        """Gather the tables. `asked` holds the horizons that the user chose, if any."""
        self._tables, self._asked = tables, tuple(asked)
        self.names = list(tables)
        self._lead = asked[0] if len(asked) == 1 else 1
        self._multi_step: dict[str, bool] = {}
        self._notes = {name: dict.fromkeys(table.notes) for name, table in tables.items()}
        self._left_out: dict[str, Counter[str]] = defaultdict(Counter)
        self._rows = {name: self._match(name, symbols) for name in tables}
        self.symbols = [symbol for symbol in symbols if all(symbol in rows for rows in self._rows.values())]
        """Those that every table has."""
        if not self.symbols:
            raise TickercastError(f"{' and '.join(tables)} share no symbol. Judge them one at a time.")

    def align(self, prices: Prices, symbol: str) -> tuple[dict[str, AlignedForecasts], tuple[int, ...]]:
        """Each table as a predictor for this symbol, and the horizons to score, if any are settled."""
        aligned = {
            name: align(name, table, self._rows[name][symbol], prices, self._lead_of(name, prices, symbol))
            for name, table in self._tables.items()
        }
        usual = {day for own in aligned.values() for day in _usual_horizons(own.horizons, year_of(prices))}
        horizons = self._asked or tuple(sorted(usual))
        for name, own in aligned.items():
            self._notes[name][own.note] = None
            self._left_out[name] += own.left_out
            if not (kept := np.isin(own.horizons, horizons)).any():
                days = [str(day) for day in np.unique(own.horizons)]
                raise TickercastError(
                    f"{name} has forecasts for {some_of(days[:10], len(days))} trading days ahead. "
                    "Choose `horizons` among those, up to a year."
                )
            aligned[name] = replace(
                own, origins=own.origins[kept], horizons=own.horizons[kept], values=own.values[kept]
            )
        return aligned, horizons

    def _lead_of(self, name: str, prices: Prices, symbol: str) -> int | None:
        """How many days ahead a table forecasts if it doesn't say, or None for many steps from one origin.

        The first symbol decides for all, so that no table is read in two ways.
        """
        facts = self._tables[name].facts
        if name not in self._multi_step and not facts.keys() & {"origin", "horizon"}:
            models = {other: table for other, table in self._tables.items() if table.facts is facts}
            with_rows = ((table, self._rows[other][symbol]) for other, table in models.items())
            self._multi_step |= dict.fromkeys(models, is_multi_step(with_rows, prices, self._lead))
        return None if self._multi_step.get(name) else self._lead

    def notes(self) -> Iterator[str]:
        """List the notes on the tables. One that several models share is given once."""
        about: dict[str, list[str]] = defaultdict(list)
        for name in self._tables:
            for note in filter(None, self._notes_on(name)):
                about[note].append(name)
        yield from (f"{', '.join(names)}: {note}" for note, names in about.items())
        if self._tables:
            yield UNKNOWABLE

    def _notes_on(self, name: str) -> Iterator[str]:
        if self._multi_step.get(name):
            yield ONE_ORIGIN
        elif not (facts := self._tables[name].facts.keys()) & {"horizon"} and not facts >= {"date", "origin"}:
            yield (
                f"Each forecast is taken to be made {plural(self._lead, 'trading day')} before the day "
                "predicted. For another gap, give it as the one value of `horizons`. If all were made on one "
                "day, give that in a column called origin."
            )
        yield from self._notes[name]
        if left_out := self._left_out[name]:
            yield f"Rows left out: {'; '.join(f'{count:,} {why}' for why, count in left_out.items())}."

    def _match(self, name: str, symbols: Collection[str]) -> dict[str, Ints]:
        """The table's rows for each symbol of the prices. A lone series may go by any name."""
        own = self._tables[name].symbols
        if len(own) == len(symbols) == 1:
            [(written, rows)], [symbol] = own.items(), symbols
            if written not in ("", symbol.upper()):
                self._notes[name][f"Its series {written} is taken to be {symbol}."] = None
            return {symbol: rows}
        if "" in own and len(own) == 1:
            raise TickercastError(
                f"{name} names no symbol, and the prices hold {len(symbols):,}. Give it a column called "
                "symbol, or choose one with `symbol`."
            )
        found = {symbol: own[symbol.upper()] for symbol in symbols if symbol.upper() in own}
        unpriced = sorted(own.keys() - {symbol.upper() for symbol in found})
        unforecast = [symbol for symbol in symbols if symbol not in found]
        if not found:
            raise TickercastError(
                f"{name} has forecasts of {_some(unpriced)}, and the prices are of {_some(unforecast)}. "
                "Give the prices of its symbols, under the same names."
            )
        for missing, lack in ((unpriced, "prices"), (unforecast, "forecasts")):
            if missing:
                self._notes[name][f"Left out for want of {lack}: {_some(missing)}."] = None
        return found


def _usual_horizons(horizons: Ints, year: int) -> list[int]:
    """Choose the horizons to score: all of them if they are few, or else the usual ones."""
    given: list[int] = np.unique(horizons[horizons <= year]).tolist()
    if len(given) <= len(RECORD_HORIZONS):
        return given
    return [day for day in given if day in RECORD_HORIZONS] or given[:1]


def _some(symbols: list[str]) -> str:
    return some_of(symbols[:SYMBOLS_NAMED], len(symbols))
