"""How published forecasts have really done."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

import numpy as np
from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tickercast.forecasts.distribution import quantile_at
from tickercast.ledger import scores, storage
from tickercast.ledger.attribution import entries_of
from tickercast.prices import store
from tickercast.server.admin.paging import paged

pages = Blueprint("ledger", __name__, url_prefix="/ledger")


@dataclass(frozen=True)
class LedgerLine:
    """One forecast for the next day, as changes in price."""

    entry: storage.RecordedForecast
    band: tuple[float, float] | None
    outcome: float | None
    is_open: bool
    is_set_aside: bool
    """It was made from other prices than those that are stored now."""


@pages.get("")
def index() -> ResponseReturnValue:
    standings = storage.standings()
    by_model = defaultdict(list)
    for standing in standings:
        if standing["horizons"][0].get("vs_walk"):
            by_model[standing["model"]].append(standing["horizons"][0])
    return render_template(
        "ledger.html",
        page=paged(standings, lambda standing: f"{standing['symbol']} {standing['model']}"),
        totals={model: _pooled(own) for model, own in by_model.items()},
        recorded=sum(standing["recorded"] for standing in standings),
        drifted=sum(bool(standing["drift"]) for standing in standings),
    )


@pages.get("/symbol")
def show() -> ResponseReturnValue:
    """Show one symbol's recorded forecasts. If its prices are gone, the scores are the last published."""
    symbol = request.args["symbol"]
    prices = store.load(symbol) if store.has(symbol) else None
    own, others = entries_of(prices) if prices else (storage.entries(symbol), [])
    page = paged(sorted([*own, *others], key=lambda entry: entry.origin, reverse=True), size=30)
    if prices:
        standings, last_day = scores.standings(prices, own), prices.dates[-1].date()
        moves = np.expm1(scores.outcomes(prices, page.items, 1))
    else:
        standings = [one for one in storage.standings() if one["symbol"].upper() == symbol.upper()]
        moves, last_day = np.full(len(page.items), np.nan), date.max
    return render_template(
        "ledger_symbol.html",
        symbol=symbol,
        has_prices=store.has(symbol),
        standings=standings,
        set_aside=len(others),
        page=page,
        lines=[
            _line(entry, move, last_day, entry in others)
            for entry, move in zip(page.items, moves, strict=True)
        ],
    )


def _pooled(own: list[storage.Json]) -> storage.Json:
    """Over symbols, each weighed by its number of forecasts."""
    counts = [one["forecasts"] for one in own]
    return {
        "symbols": len(own),
        "forecasts": sum(counts),
        "vs_walk": float(np.exp(np.average(np.log([one["vs_walk"] for one in own]), weights=counts))),
        "held": float(np.average([one["coverage"]["90"] for one in own], weights=counts)),
    }


def _line(entry: storage.RecordedForecast, move: float, last_day: date, is_set_aside: bool) -> LedgerLine:
    band = None
    if entry.has_ranges:
        low, high = (float(np.expm1(quantile_at(entry.at(1), level))) for level in (0.05, 0.95))
        band = low, high
    return LedgerLine(
        entry, band, None if np.isnan(move) or is_set_aside else move, entry.origin >= last_day, is_set_aside
    )
