"""How published forecasts have really done."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from flask import render_template, request
from flask.typing import ResponseReturnValue

from tickercast.forecasts.distribution import quantile_at
from tickercast.ledger import book, scores
from tickercast.prices import store
from tickercast.prices.prices import Prices
from tickercast.server.admin.forms import paged


@dataclass(frozen=True)
class Line:
    """One forecast for the next day, as changes in price."""

    entry: book.Entry
    band: tuple[float, float] | None
    outcome: float | None
    is_open: bool


def index() -> ResponseReturnValue:
    standings = book.standings()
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


def show() -> ResponseReturnValue:
    prices = store.load(request.args["symbol"])
    entries = book.entries(prices.symbol)
    page = paged(sorted(entries, key=lambda entry: entry.origin, reverse=True), size=30)
    moves = np.expm1(scores.outcomes(prices, page.items, 1))
    return render_template(
        "ledger_symbol.html",
        symbol=prices.symbol,
        standings=scores.standings(prices, entries),
        page=page,
        lines=[_line(entry, move, prices) for entry, move in zip(page.items, moves, strict=True)],
    )


def _pooled(own: list[book.Json]) -> book.Json:
    """Over symbols, each weighed by its number of forecasts."""
    counts = [one["forecasts"] for one in own]
    return {
        "symbols": len(own),
        "forecasts": sum(counts),
        "vs_walk": float(np.exp(np.average(np.log([one["vs_walk"] for one in own]), weights=counts))),
        "held": float(np.average([one["coverage"]["90"] for one in own], weights=counts)),
    }


def _line(entry: book.Entry, move: float, prices: Prices) -> Line:
    band = None
    if scores.has_ranges(entry):
        low, high = (float(np.expm1(quantile_at(entry.outputs[0], level))) for level in (0.05, 0.95))
        band = low, high
    return Line(entry, band, None if np.isnan(move) else move, entry.origin >= prices.dates[-1].date())
