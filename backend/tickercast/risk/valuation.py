"""Value holdings on the last day that they share, in one currency, and say what keeps any out of the total.

The site takes the same steps in web/src/features/portfolio/analysis.ts.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tickercast.forecasts.contract import MIN_ROWS
from tickercast.prices.calendars import day_numbers, iso_date
from tickercast.prices.prices import Prices
from tickercast.prices.units import currency_of, in_wholes
from tickercast.risk.assets import Asset, Position
from tickercast.risk.broker_price import unit_of_prices
from tickercast.risk.currencies import Rates, chain_of
from tickercast.risk.exchange_rates import ExchangeRate, RateSeries, exchange_rate_of
from tickercast.risk.holdings import Holding
from tickercast.risk.series import RULES, close_of_todays_share, overlapping
from tickercast.support.errors import TickercastError


@dataclass(frozen=True, eq=False)
class Row:
    holding: Holding
    prices: Prices | None = None
    unit: str = ""
    """The currency of its prices, or its hundredths. Empty if unknown."""
    note: str = ""
    """Why it is not in the total. Empty if it is."""
    advice: str = ""
    price: float = 1
    """In `unit`, on the day that it is valued, for a share as it is today."""

    @property
    def currency(self) -> str:
        return currency_of(self.unit)

    def lacking(self, what: str, advice: str) -> "Row":
        return replace(self, note=f"Left out: {RULES['leftOut'][what]}", advice=advice)


@dataclass(frozen=True, eq=False)
class Valuation:
    rows: list[Row]
    currency: str
    """The total's. Empty for a lone holding whose prices name none."""
    day: int
    exchange_rates: dict[str, ExchangeRate]

    @property
    def worths(self) -> dict[str, float]:
        """What one of each currency is worth in the total's."""
        return {code: found.rate for code, found in self.exchange_rates.items()} | {self.currency: 1}


def row_of(holding: Holding, prices: Prices | TickercastError | None) -> Row:
    """Match a holding to its prices, or to the reason why there are none. Cash has None."""
    row = Row(holding, unit=holding.unit)
    if prices is None:
        return row
    if isinstance(prices, TickercastError):
        return row.lacking("prices", str(prices))
    if holding.is_not(prices.security):
        known = ", ".join(
            filter(None, (prices.security.name, prices.security.isin, prices.security.currency))
        )
        return row.lacking(
            "prices", f"Those of {prices.symbol} ({known}) are another security's. Check its symbol."
        )
    return replace(row, prices=prices, unit=unit_of_prices(holding, prices))


def valuation_of(
    rows: Sequence[Row],
    total_in: str,
    typed: Rates,
    find_series: Callable[[list[str], str], RateSeries],
    today: int,
) -> Valuation:
    """Value the rows. `find_series` gives the series that may link some currencies to the total's."""
    if sum(not row.note for row in rows) > 1 or total_in:
        rows = [row if row.note or row.unit else _without_currency(row) for row in rows]
    counts = Counter({row.currency: 0 for row in rows if not row.note})
    counts.update(row.currency for row in rows if row.prices and not row.note)
    currency = total_in or max(counts, key=counts.__getitem__, default="")
    foreign = [code for code in counts if code != currency]
    series = find_series(foreign, currency) if foreign else {}
    # A holding that no rate can bring into the total must not hold its date back.
    linked = {code for code in counts if chain_of(code, currency, [*typed, *series]) is not None}
    days = {
        place: day_numbers(row.prices.dates)
        for place, row in enumerate(rows)
        if row.prices and not row.note and row.currency in linked
    }
    shared, day = overlapping(days) if days else ([], today)
    rows = [_apart(row) if place in days and place not in shared else row for place, row in enumerate(rows)]
    rates = {code: rate for code in foreign if (rate := exchange_rate_of(code, currency, day, series, typed))}
    valuation = Valuation(list(rows), currency, day, rates)
    return replace(valuation, rows=[row if row.note else _valued(row, valuation) for row in rows])


def positions_of(
    valuation: Valuation, forecast: Callable[[Prices], Asset]
) -> tuple[list[Position], list[Asset]]:
    """A position for each row, and their assets, which take their places as the rows first need them."""
    places: dict[Asset, int] = {}
    positions = []
    for row in valuation.rows:
        if row.note:
            positions.append(Position(0))
            continue
        rate = valuation.exchange_rates.get(row.currency)
        assets = forecast(row.prices) if row.prices else None, rate.asset if rate else None
        price_asset, rate_asset = (places.setdefault(one, len(places)) if one else None for one in assets)
        value = row.holding.quantity * in_wholes(row.price, row.unit) * valuation.worths[row.currency]
        positions.append(Position(value, price_asset, rate_asset))
    return positions, list(places)


def _without_currency(row: Row) -> Row:
    if row.holding.is_cash:
        return row.lacking("currency", 'Name it like "Cash (USD)".')
    return row.lacking("currency", "Give its prices' unit in a column priced_in: USD, say, or GBP or GBp.")


def _apart(row: Row) -> Row:
    note = f"Left out. Its prices share fewer than {MIN_ROWS} days with the others'"
    return replace(row, note=note, advice="Give a history that overlaps theirs.")


def _valued(row: Row, valuation: Valuation) -> Row:
    if row.currency not in valuation.worths:
        pair = row.currency, valuation.currency
        return row.lacking(
            "rate", f"Give the prices of {''.join(pair)}=X, or add `rates={'/'.join(pair)}=RATE`."
        )
    if not row.prices:
        return row
    return replace(
        row, price=close_of_todays_share(row.prices, row.prices.rows_up_to(iso_date(valuation.day)) - 1)
    )
