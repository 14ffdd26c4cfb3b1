"""Find the prices that a portfolio needs: its holdings', exchange rates and the market's."""

import re
from collections.abc import Sequence

from tickercast.forecasts.last_bar import require_history
from tickercast.prices import store
from tickercast.prices.options import ReadOptions
from tickercast.prices.price_set import PriceSet
from tickercast.prices.prices import Prices
from tickercast.publishing.pack import unpack_columns
from tickercast.risk.currencies import Rates, chain_of
from tickercast.risk.exchange_rates import RateSeries, pair_in
from tickercast.risk.holdings import Holding
from tickercast.risk.market import MARKET_SYMBOL, carried_on
from tickercast.risk.series import RULES, PriceSeries
from tickercast.sources.refreshing import open_symbols
from tickercast.sources.source import utc_now
from tickercast.sources.symbol_syntax import is_symbol
from tickercast.support.errors import TickercastError
from tickercast.support.home import shipped
from tickercast.support.parallel import attempt


class PriceFinder:
    """Looks among the given prices, then in the store, and then fetches. A name is never taken for a file."""

    def __init__(self, given: PriceSet, options: ReadOptions) -> None:
        self._given = given
        # The other options describe the files.
        self._options = ReadOptions(as_of=options.as_of, splits=options.splits, earnings=options.earnings)
        self._known = {_spelling(symbol): symbol for symbol in (*store.symbols(), *given)}

    def load(self, holdings: Sequence[Holding]) -> dict[str, Prices | TickercastError]:
        """Each security's prices by its label, or why there are too few to forecast."""
        symbols = {one.symbol: self._symbol_of(one) for one in holdings if not one.is_cash}
        found = self._open(list(symbols.values()))

        def checked(symbol: str) -> Prices:
            if symbol not in found:
                raise TickercastError("It is not a symbol.")
            require_history(prices := found[symbol].load(symbol))
            return prices

        return {name: attempt(checked, symbol) for name, symbol in symbols.items()}

    def rate_series(self, typed: Rates, foreign: Sequence[str], total_in: str) -> RateSeries:
        """The series that may link some currencies to the total's. One with no link at all is fetched."""
        useful = {*foreign, total_in, *RULES["rates"]["linking"]}
        pairs = {
            symbol: pair for symbol in self._known.values() if (pair := pair_in(symbol)) and {*pair} <= useful
        }
        for code in foreign:
            if chain_of(code, total_in, [*typed, *pairs.values()]) is None:
                pairs[f"{code}{total_in}=X"] = code, total_in
        return {pairs[symbol]: series for symbol, series in self._freshest_last(list(pairs))}

    def market(self) -> PriceSeries:
        """The index that the site carries, carried on by the freshest later prices at hand."""
        columns = unpack_columns((shipped("web/public/market") / "sp500.bin").read_bytes())
        market = PriceSeries(columns["days"], columns["close"])
        symbols = [symbol for symbol in self._known.values() if MARKET_SYMBOL.match(symbol)]
        later = self._freshest_last(symbols)
        return carried_on(market, later[-1][1]) if later else market

    def _symbol_of(self, holding: Holding) -> str:
        # "Fund (EUR)" may be the whole name of some prices, and not a second holding of "Fund".
        whole, plain = (self._known.get(_spelling(name)) for name in (holding.symbol, holding.plain_symbol))
        return whole or plain or holding.plain_symbol

    def _open(self, symbols: Sequence[str]) -> dict[str, PriceSet]:
        others = [one for one in symbols if one not in self._given and (store.has(one) or is_symbol(one))]
        readers = {name: reader for name, (_, reader) in open_symbols(others, self._options, utc_now).items()}
        stored = dict.fromkeys(others, PriceSet(readers, self._options, logs_repairs=False)) if others else {}
        return stored | dict.fromkeys(self._given, self._given)

    def _freshest_last(self, symbols: Sequence[str]) -> list[tuple[str, PriceSeries]]:
        """Load those of the symbols that can be had, with the most current last."""
        found = self._open(symbols)
        loaded = {symbol: attempt(found[symbol].load, symbol) for symbol in symbols}
        series = [(symbol, PriceSeries.of(own)) for symbol, own in loaded.items() if isinstance(own, Prices)]
        return sorted(series, key=lambda one: (one[0] in self._given, one[1].days[-1]))


def _spelling(symbol: str) -> str:
    """BRK.B, BRK/B and BRK B are Yahoo's BRK-B, and a file of ^GSPC is usually called GSPC."""
    return re.sub("[./ ]", "-", symbol.upper().removeprefix("^"))
