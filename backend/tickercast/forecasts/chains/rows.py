"""A chain's contracts as rows, with the notes that go with them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tickercast.forecasts.answers.assumptions import Assumptions
from tickercast.forecasts.answers.horizon import at_horizon
from tickercast.forecasts.answers.results import Answer, Row
from tickercast.forecasts.answers.text import notes_on_options
from tickercast.forecasts.chains.expiry import assumptions_from, value_expiry
from tickercast.forecasts.chains.matching import Expiry, MatchedChain
from tickercast.forecasts.chains.quotes import premiums_of
from tickercast.forecasts.chains.text import notes_on_chain
from tickercast.forecasts.options import Options, implied_volatility
from tickercast.forecasts.quoted import QuotedForecast
from tickercast.prices.chain import Contracts
from tickercast.support.errors import TickercastError

COLUMNS = (
    *("symbol", "origin", "expiry", "kind", "strike", "bid", "ask", "implied_volatility", "fair_premium"),
    *("fair_volatility", "p_itm", "p_touch", "verdict", "doubt", "premium", "forward", "spot"),
)


def answer_chain(
    forecast: QuotedForecast, match: MatchedChain, interest: float | None, exercise: str | None
) -> Answer:
    """Give a row for each contract. Past the forecast's reach, it has only its implied volatility."""
    chain, last = match.chain, at_horizon(forecast, forecast.days)
    rows: list[Row] = []
    assumptions: list[Assumptions] = []
    for expiry in match.expiries:
        figures: dict[str, Any] = {"doubt": "expired"}
        if expiry.horizon > forecast.days:
            until_then = replace(last, date=pd.Timestamp(expiry.day, unit="D"))
            assumed, forward = assumptions_from(until_then, chain, expiry, interest, exercise)
            figures = _market_figures(expiry.contracts, assumed) | {
                "forward": forward,
                "doubt": "beyondReach",
            }
            assumptions.append(assumed)
        elif expiry.horizon:
            valued = value_expiry(forecast, chain, expiry, interest, exercise)
            figures = vars(valued.valuation) | vars(valued)
            assumptions.append(valued.assumed)
        rows += _rows_of(forecast, expiry, figures)
    if not assumptions:
        raise TickercastError(f"{chain.name} has nothing to value. {notes_on_chain(rows)[0]}")
    return Answer(last, rows, [*notes_on_options(assumptions[0], doubts=()), *notes_on_chain(rows)])


def _market_figures(contracts: Contracts, assumed: Assumptions) -> dict[str, Any]:
    options = Options(contracts.calls, contracts.strikes, assumed.american, assumed.market)
    premiums = premiums_of(contracts)
    return {"premium": premiums, "implied_volatility": implied_volatility(options, premiums)}


def _rows_of(forecast: QuotedForecast, expiry: Expiry, figures: dict[str, Any]) -> list[Row]:
    contracts = expiry.contracts
    columns = {
        "symbol": forecast.prices.symbol,
        "origin": forecast.prices.dates[-1],
        "expiry": pd.Timestamp(expiry.day, unit="D"),
        "kind": np.where(contracts.calls, "call", "put"),
        "strike": contracts.strikes,
        "bid": contracts.bids,
        "ask": contracts.asks,
        "verdict": "",
        "spot": forecast.start,
    } | {name: column for name, column in figures.items() if column is not None}
    lists = [
        column.tolist() if isinstance(column, np.ndarray) else [column] * len(contracts.calls)
        for column in (columns.get(name, np.nan) for name in COLUMNS)
    ]
    return [dict(zip(COLUMNS, row, strict=True)) for row in zip(*lists, strict=True)]
