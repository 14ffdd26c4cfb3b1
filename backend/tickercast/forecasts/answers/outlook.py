"""What the answers need of each symbol's forecast, and the result that holds them."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import YEAR_OF_EVERY_DAY
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.horizons import year_of
from tickercast.forecasts.paths import LEAST_DAYS, Paths, paths_of
from tickercast.forecasts.text import describe_close, notes_on
from tickercast.prices.calendars import dates_ahead
from tickercast.prices.prices import Prices
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError

_BATCH = 100
"""Symbols in one pass: enough that NumPy does the work, without the interpreter's lock."""
_LARGEST_DIVIDEND = 0.15
"""As a log return. A larger step in the adjustment is a split."""
_NOTABLE_YIELD = 0.005

Row = dict[str, Any]
Answer = list[Row] | TickercastError


@dataclass(frozen=True, eq=False)
class Outlook:
    symbol: str
    model: str
    origin: pd.Timestamp
    date: pd.Timestamp
    paths: Paths
    is_coin: bool
    heading: str
    notes: list[str]

    @property
    def horizon(self) -> int:
        return int(self.paths.slips.shape[1])

    @property
    def close(self) -> float:
        return float(self.paths.closes[0])


def outlook_of(forecast: Forecast, days: int) -> Outlook:
    """What the answers need of a forecast that was made at the last bar."""
    if not forecast.has_ranges:
        raise TickercastError(
            f"{forecast.model} gives only the odds of down, flat and up, not of a price. "
            "Choose another `model`, such as pretrained."
        )
    daily = forecast.up_to(max(days, min(LEAST_DAYS, forecast.days)))
    prices, paths = forecast.prices, paths_of(daily, days)
    notes = [*notes_on(daily.up_to(days)), *_on_dividends(prices)]
    if paths.closes_only[0]:
        notes.append("The prices have no highs and lows, so only a day's close counts as a touch.")
    return Outlook(
        symbol=prices.symbol,
        model=forecast.model,
        origin=prices.dates[-1],
        date=dates_ahead(prices, days).dates[-1],
        paths=paths,
        is_coin=year_of(prices) == YEAR_OF_EVERY_DAY,
        heading=describe_close(prices, forecast.model),
        notes=notes,
    )


class Answers(BySymbol[list[Row]]):
    """Rows by symbol. `answer` is given many symbols at once, all with one horizon."""

    def __init__(
        self,
        outlooks: Iterable[tuple[str, Outlook | TickercastError]],
        answer: Callable[[Sequence[Outlook]], Iterable[Answer]],
    ) -> None:
        given = dict(outlooks)
        answers: dict[str, Answer] = {
            symbol: error for symbol, error in given.items() if isinstance(error, TickercastError)
        }

        def answered(batch: Mapping[str, Outlook]) -> dict[str, Answer]:
            return dict(zip(batch, answer(list(batch.values())), strict=True))

        with ThreadPoolExecutor(os.cpu_count()) as threads:
            for part in threads.map(answered, _batches(given)):
                answers |= part
        super().__init__((symbol, answers[symbol]) for symbol in given)
        self.outlooks = {
            name: one for name, one in given.items() if name in self and isinstance(one, Outlook)
        }

    @property
    def notes(self) -> list[str]:
        """What a reader should know before trusting the figures."""
        return [f"{one.symbol}: {note}" for one in self.outlooks.values() for note in one.notes]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([row for rows in self.values() for row in rows])


def _batches(given: Mapping[str, Outlook | TickercastError]) -> Iterator[dict[str, Outlook]]:
    by_horizon = defaultdict(list)
    for symbol, outlook in given.items():
        if isinstance(outlook, Outlook):
            by_horizon[outlook.horizon].append((symbol, outlook))
    for alike in by_horizon.values():
        yield from (dict(alike[start : start + _BATCH]) for start in range(0, len(alike), _BATCH))


def _on_dividends(prices: Prices) -> list[str]:
    rows = year_of(prices) + 1
    steps = np.diff(np.log(prices.column("adj_close")[-rows:]) - np.log(prices.column("close")[-rows:]))
    if (paid := steps[np.abs(steps) < _LARGEST_DIVIDEND].sum()) < _NOTABLE_YIELD:
        return []
    return [
        f"It paid {paid:.1%} in dividends over the last year. They are left out: if one falls due, "
        "the quoted price drops by it, and lower prices are likelier than shown."
    ]
