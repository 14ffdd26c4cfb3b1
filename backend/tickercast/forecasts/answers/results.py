"""Answer one question for many symbols, in batches, and hold the answers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from tickercast.forecasts.answers.horizon import HorizonForecast
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError
from tickercast.support.notebook import as_html
from tickercast.support.parallel import on_threads

_BATCH = 100
"""Symbols in one pass: enough that NumPy does the work, without the interpreter's lock."""

Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Answer:
    forecast: HorizonForecast
    rows: list[Row]
    notes: Sequence[str] = ()


class Answers(BySymbol[list[Row]]):
    """Rows by symbol. `describe` words them for people to read."""

    def __init__(
        self,
        results: Mapping[str, Answer | TickercastError],
        describe: Callable[[list[Answer], list[str]], str],
    ) -> None:
        super().__init__(
            {symbol: one.rows if isinstance(one, Answer) else one for symbol, one in results.items()}
        )
        self._answers = [one for one in results.values() if isinstance(one, Answer)]
        self._describe = describe

    @property
    def notes(self) -> list[str]:
        """What a reader should know before trusting the figures."""
        return [
            f"{one.forecast.symbol}: {note}"
            for one in self._answers
            for note in (*one.forecast.notes, *one.notes)
        ]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([row for rows in self.values() for row in rows])

    def __repr__(self) -> str:
        return self._describe(self._answers, self.notes)

    def _repr_html_(self) -> str:
        return as_html([self.to_frame(), *self.notes, "Not investment advice."])


def answer_all(
    forecasts: Mapping[str, HorizonForecast | TickercastError],
    answer: Callable[[Sequence[HorizonForecast]], Iterable[Answer | TickercastError]],
) -> dict[str, Answer | TickercastError]:
    """Answer each symbol that has a forecast. `answer` is given many at once, all with one horizon."""

    def answer_batch(batch: Mapping[str, HorizonForecast]) -> dict[str, Answer | TickercastError]:
        return dict(zip(batch, answer(list(batch.values())), strict=True))

    answers: dict[str, Answer | TickercastError] = {}
    for answered in on_threads(answer_batch, _batches(forecasts)):
        answers |= answered
    return {
        name: one if isinstance(one, TickercastError) else answers[name] for name, one in forecasts.items()
    }


def _batches(
    forecasts: Mapping[str, HorizonForecast | TickercastError],
) -> Iterator[dict[str, HorizonForecast]]:
    by_horizon = defaultdict(list)
    for symbol, forecast in forecasts.items():
        if isinstance(forecast, HorizonForecast):
            by_horizon[forecast.horizon].append((symbol, forecast))
    for alike in by_horizon.values():
        yield from (dict(alike[start : start + _BATCH]) for start in range(0, len(alike), _BATCH))
