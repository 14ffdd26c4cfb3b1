"""What the answers need of each symbol's forecast, and the result that holds them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import YEAR_OF_EVERY_DAY
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.horizons import year_of
from tickercast.forecasts.paths import Paths, paths_of
from tickercast.forecasts.text import describe_close, notes_on
from tickercast.prices.calendars import dates_ahead
from tickercast.prices.prices import Prices
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError

_BATCH = 256
"""Symbols in one pass. A year of their quantiles takes 8 MB."""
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
    """From a forecast made at the last bar."""
    if not forecast.has_ranges:
        raise TickercastError(
            f"{forecast.model} gives only the odds of down, flat and up, not of a price. "
            "Choose another `model`, such as pretrained."
        )
    prices, paths = forecast.prices, paths_of(forecast, days)
    notes = [*notes_on(forecast.up_to(days)), *_on_dividends(prices)]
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
        answers: dict[str, Answer] = {}
        by_horizon: dict[int, dict[str, Outlook]] = defaultdict(dict)
        for symbol, outlook in given.items():
            if isinstance(outlook, TickercastError):
                answers[symbol] = outlook
            else:
                by_horizon[outlook.horizon][symbol] = outlook
        for group in by_horizon.values():
            symbols = list(group)
            for batch in (symbols[start : start + _BATCH] for start in range(0, len(symbols), _BATCH)):
                answers |= zip(batch, answer([group[symbol] for symbol in batch]), strict=True)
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


def _on_dividends(prices: Prices) -> list[str]:
    rows = year_of(prices) + 1
    steps = np.diff(prices.log_closes[-rows:] - np.log(prices.bars["close"].to_numpy()[-rows:]))
    if (paid := steps[np.abs(steps) < _LARGEST_DIVIDEND].sum()) < _NOTABLE_YIELD:
        return []
    return [
        f"It paid {paid:.1%} in dividends over the last year. They are left out: if one falls due, "
        "the quoted price drops by it, and lower prices are likelier than shown."
    ]
