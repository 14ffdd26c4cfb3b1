"""Exchange rates and their risk, from series or as typed. The twin of web/src/risk/exchangeRates.ts."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tickercast.forecasts.contract import MIN_ROWS, NORMAL_SCORES, YEAR
from tickercast.prices.calendars import MARKETS
from tickercast.risk.assets import Asset
from tickercast.risk.currencies import Pair, Rates, chain_of, rate_of
from tickercast.risk.market import daily_volatility
from tickercast.risk.series import OLDEST_PRICE_DAYS, RULES, PriceSeries

_RULES = RULES["rates"]
_CODE = f"({MARKETS['currencies']})"
_PAIR = re.compile(f"{_CODE}[-/_]?{_CODE}(?:=?X)?|{_CODE}=X")
"""EURUSD=X, EUR/USD and EUR_USD; and Yahoo's JPY=X, which is the price of a dollar."""

RateSeries = Mapping[Pair, PriceSeries]


@dataclass(frozen=True)
class ExchangeRate:
    rate: float
    """What one of the currency is worth in the total's."""
    day: int | None
    """The day of a rate that comes from series. None for a typed one."""
    pairs: list[Pair]
    """Those that it comes from. There are several if it is crossed through another currency."""
    asset: Asset
    assumed_volatility: float | None
    """How far it moves in a year, where no series shows that."""


def pair_in(symbol: str) -> Pair | None:
    """The two currencies that a symbol prices, if it is an exchange rate."""
    found = _PAIR.fullmatch(symbol.upper())
    return (found[1] or "USD", found[2] or found[3]) if found else None


def exchange_rate_of(
    source: str, target: str, day: int, series: RateSeries, typed: Rates
) -> ExchangeRate | None:
    """A current series comes before a typed rate, and that before an old series. None with none of them."""
    history = _crossed(series, source, target)
    known = history.days[: history.rows_up_to(day)]
    age = day - known[-1] if len(known) else np.inf
    rates = _rates_on(series, day) | dict(typed)
    is_typed = age > OLDEST_PRICE_DAYS and rate_of(source, target, rates) is not None
    if not is_typed:
        rates = _rates_on(series, known[-1]) if age <= _RULES["oldestDays"] else {}
    if (rate := rate_of(source, target, rates)) is None:
        return None
    is_pegged = _RULES["pegs"].get(source, source) == _RULES["pegs"].get(target, target)
    usual = _RULES["peggedYearlyVolatility" if is_pegged else "usualYearlyVolatility"]
    assumed = usual if len(known) < MIN_ROWS else None
    # A rate is taken to wander with no drift, as far as it has in the last year.
    quantiles = NORMAL_SCORES[None] * (assumed / YEAR**0.5 if assumed else daily_volatility(history, day))
    asset = Asset(history.days, history.closes, history.exchange, quantiles=quantiles, is_currency=True)
    pairs = [pair for pair, _ in chain_of(source, target, rates) or []]
    return ExchangeRate(rate, None if is_typed else int(known[-1]), pairs, asset, assumed)


def _rates_on(series: RateSeries, day: int) -> dict[Pair, float]:
    return {pair: rate for pair, history in series.items() if (rate := float(history.close_on(day))) > 0}


def _crossed(series: RateSeries, source: str, target: str) -> PriceSeries:
    """One currency in another, on every day that a chain of series links them."""
    own = [history.days for pair, history in series.items() if source in pair]
    days = np.unique(np.concatenate([np.empty(0, np.int64), *own]))
    table = np.array([history.close_on(days) for history in series.values()]).T.tolist()
    by_day = ({pair: rate for pair, rate in zip(series, row, strict=True) if rate > 0} for row in table)
    rates = np.array([rate_of(source, target, known) for known in by_day], float)
    return PriceSeries(days[rates > 0], rates[rates > 0], "24/5")
