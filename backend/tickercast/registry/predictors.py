"""Load a model by its name, as a predictor. Nothing here fetches: extra series are handed in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import pandas as pd

from tickercast import registry
from tickercast.families import FAMILIES
from tickercast.forecasts.extras import series_called
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.forecasts.running import Graph
from tickercast.judge.baselines import BASELINES, MONTH
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry import checksums, lite
from tickercast.registry.card import Card
from tickercast.support.arrays import Ints
from tickercast.support.errors import TickercastError

FindSeries = Callable[[Sequence[str]], Sequence[ExtraSeries]]
"""From the names that a card lists to the series on offer for them."""


@dataclass(frozen=True, eq=False)
class StoredPredictor:
    """A saved model. It carries its file, so it can go to a worker, and opens that only when run."""

    name: str
    cutoff: pd.Timestamp | None
    seconds: float
    extras: Sequence[ExtraSeries]
    open_graph: Callable[[], Graph] = field(repr=False)
    scorecard: dict[str, object] | None = field(repr=False)
    features: Sequence[str] = ()
    leaks: Sequence[str] = ()
    """A warning for each feature that gave the future away in training."""

    def predict(self, prices: Prices, origins: Ints) -> Forecast:
        return self.open_graph().forecast(self.name, prices, origins, self.extras, self.features)


class ModelLoader:
    """Loads models by name for many symbols. A pooled model is read only once."""

    def __init__(self, find_series: FindSeries = lambda _: ()) -> None:
        self._find_series = find_series
        self._shared: dict[str, Predictor] = {}

    def load(self, name: str, symbol: str | Prices, horizons: Sequence[int] = MONTH) -> Predictor:
        """Load a model by name.

        `name` is a baseline, `pretrained`, a family, `[SYMBOL/]FAMILY@NUMBER` or a model's folder.

        A baseline forecasts just these `horizons`. Any other model has its own.
        """
        if name in BASELINES:
            return replace(BASELINES[name], horizons=tuple(horizons))
        if name in self._shared:
            return self._shared[name]
        _require_known(name)
        version = registry.find(name, symbol)
        predictor = open_version(version, self._find_series(version.card["extras"]), name)
        if version.symbol == registry.ANY_SYMBOL:
            self._shared[name] = predictor
        return predictor


def open_version(version: registry.Version, extras: Sequence[ExtraSeries] = (), name: str = "") -> Predictor:
    """Open a stored version as a predictor. `extras` holds at least the series that its card names."""
    card = version.card
    lite_file, keras_file = (version.folder / file for file in (registry.LITE_FILE, registry.KERAS_FILE))
    if not checksums.are_sound(version.folder, [registry.LITE_FILE]):  # Keras checks its own file
        raise TickercastError(f"{version} is damaged. Train it again, or promote another version.")
    if lite_file.is_file():
        open_graph = partial(Graph, partial(lite.run, lite_file.read_bytes()), card)
    elif keras_file.is_file():
        open_graph = partial(_keras_graph, keras_file.read_bytes(), card)
    else:
        raise TickercastError(f"{keras_file} is missing. Train the model again, or promote another version.")
    cutoff = pd.Timestamp(card["cutoff"]) if card["cutoff"] else None
    series = as_trained(card, extras)
    features, leaks = card.get("features", ()), list(card.get("leaks", {}).values())
    return StoredPredictor(
        name or str(version), cutoff, card["seconds"], series, open_graph, card["scorecard"], features, leaks
    )


def as_trained(card: Card, given: Sequence[ExtraSeries]) -> list[ExtraSeries]:
    """The series that a card names, in its order, each with the lag that the model was trained with."""
    found = []
    for place, name in enumerate(card["extras"]):
        series = series_called(name, given)
        if series is None:
            others = f", not {', '.join(series.name for series in given)}" if given else ""
            raise TickercastError(f"This model needs the series {name}{others}. Give it with `extras`.")
        # Format 1 took any series with the exchange's trading days for that exchange's prices.
        lags = card["lags"]
        found.append(replace(series, is_prices=True) if lags is None else replace(series, lag=lags[place]))
    return found


def _require_known(name: str) -> None:
    is_word = name.replace("-", "").isalnum() and not Path(name).is_dir()
    if is_word and name not in (registry.PRETRAINED, *FAMILIES) and not registry.versions(family=name):
        known = ", ".join([registry.PRETRAINED, *FAMILIES, *BASELINES])
        raise TickercastError(f"There is no model called {name!r}. Choose from {known}.")


def _keras_graph(file: bytes, card: Card) -> Graph:
    from tickercast.networks.network import graph_of, load_shared  # noqa: PLC0415 (TensorFlow)

    graph = graph_of(load_shared(file))
    if any(graph.signature[part] != card[part] for part in ("inputs", "outputs")):
        raise TickercastError("The model's card doesn't describe its Keras file. Train the model again.")
    return replace(graph, signature=card)
