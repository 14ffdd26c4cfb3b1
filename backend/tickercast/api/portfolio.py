"""A portfolio's range, value at risk and crash replays, as the site's Portfolio view gives them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cache, partial
from typing import Any, Unpack

import numpy as np
import pandas as pd

from tickercast import library
from tickercast.api.extras import model_loader
from tickercast.api.price_finder import PriceFinder
from tickercast.forecasts.contract import DEFAULT_HORIZON, YEAR_OF_EVERY_DAY
from tickercast.forecasts.horizons import beyond_reach, trading_days
from tickercast.forecasts.last_bar import from_last_bar
from tickercast.library import Extra, PricesLike
from tickercast.prices.calendars import day_numbers, iso_date
from tickercast.prices.options import ReadKeywords, ReadOptions
from tickercast.prices.prices import Prices
from tickercast.prices.units import currency_of, unit_of
from tickercast.risk.assets import Asset, year_among
from tickercast.risk.copula import DRAWS, draws_of
from tickercast.risk.crashes import replays_of
from tickercast.risk.currencies import latest_of
from tickercast.risk.holdings_table import HoldingsLike, parse_rates, read_holdings
from tickercast.risk.losses import returns_at, risk_at
from tickercast.risk.past import past_of
from tickercast.risk.report import PortfolioReport
from tickercast.risk.risk_table import SCORED_HORIZONS
from tickercast.risk.series import PriceSeries
from tickercast.risk.valuation import positions_of, row_of, valuation_of
from tickercast.support.errors import TickercastError, require


def portfolio(
    holdings: HoldingsLike,
    prices: PricesLike | Sequence[PricesLike] = (),
    horizon: int = DEFAULT_HORIZON,
    *,
    model: str = "pretrained",
    total_in: str | None = None,
    rates: Mapping[str, Any] | Iterable[str] = (),
    extras: "Extra | Sequence[Extra]" = (),
    **reading: Unpack[ReadKeywords],
) -> PortfolioReport:
    """Forecast the total of some holdings, with its value at risk, each holding's share and crash replays.

    `holdings` is the site's export, a file or a frame of `symbol,quantity` and perhaps `currency`, or a dict.
    Symbols and exchange rates that are not in `prices` come from the store, or else are fetched. `rates`,
    such as {"EUR/USD": 1.09}, serve where there is no current series. `reading` is `as_of` and the like.
    """
    horizon, options = trading_days("horizon", horizon), ReadOptions.of(reading)
    require("total_in", total_in, total_in is None or bool(unit_of(str(total_in))), "a currency such as EUR")
    table = read_holdings(holdings, options.decimal)
    given, series = library.open_inputs(prices, extras, options)
    if options.currency and not given:
        raise TickercastError(
            "`currency` is the unit of the files in `prices`. For the total's, use `total_in`."
        )
    finder = PriceFinder(given, options)
    found = finder.load(table.holdings)
    rows = [row_of(holding, found.get(holding.symbol)) for holding in table.holdings]
    typed = latest_of(table.rates, parse_rates(rates))
    [today] = day_numbers(pd.DatetimeIndex([options.as_of or date.today()]))
    currency = currency_of(unit_of(total_in or "")) or table.total_in
    valuation = valuation_of(rows, currency, typed, partial(finder.rate_series, typed), today)
    if all(row.note for row in valuation.rows):
        first = valuation.rows[0]
        raise TickercastError(
            f"No holding can be valued. {first.holding.symbol}: {first.note}. {first.advice}"
        )

    models, notes = model_loader(series), dict[str, None]()

    @cache
    def forecast(own: Prices) -> Asset:
        predictor = models.load(str(model), own, range(1, YEAR_OF_EVERY_DAY + 1))
        made = from_last_bar(predictor, own.head(own.rows_up_to(iso_date(valuation.day))))
        notes.update(dict.fromkeys(made.notes))
        if made.days < horizon:
            notes[f"{beyond_reach(made.model, made.days)}, and its range is widened from there."] = None
        return Asset.from_forecast(made, PriceSeries.of(own), YEAR_OF_EVERY_DAY)

    positions, assets = positions_of(valuation, forecast)
    year = year_among(assets)
    require("horizon", horizon, horizon <= year, f"at most a year, which is {year} trading days")
    draws = draws_of(assets, valuation.day) if assets else None
    risks = {
        days: risk_at(returns_at(assets, draws, days) if draws else np.empty((0, DRAWS)), positions, days)
        for days in sorted({*SCORED_HORIZONS, year, horizon})
    }
    replays = replays_of(past_of(assets, finder.market()), positions)
    return PortfolioReport(valuation, positions, risks, replays, horizon, str(model), list(notes))
