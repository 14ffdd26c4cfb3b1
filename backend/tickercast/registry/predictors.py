"""From a model's name to something that forecasts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd

from tickercast import library, registry
from tickercast.families import FAMILIES
from tickercast.forecasts.contract import HORIZON, LEVELS
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.forecasts.running import Graph
from tickercast.judge.baselines import BASELINES
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry import lite
from tickercast.support.arrays import Ints
from tickercast.support.errors import TickercastError


@dataclass(frozen=True, eq=False)
class Stored:
    """A saved model. It carries its file, so it can go to a worker, and opens that only when run."""

    name: str
    cutoff: pd.Timestamp | None
    seconds: float
    extras: Sequence[ExtraSeries]
    open_graph: Callable[[], Graph] = field(repr=False)

    def predict(self, prices: Prices, origins: Ints) -> Forecast:
        return self.open_graph().forecast(self.name, prices, origins, self.extras)


def open_predictor(name: str, prices: Prices, extras: Sequence[ExtraSeries] = ()) -> Predictor:
    """`name` is a baseline, `pretrained`, a family, `[SYMBOL/]FAMILY@NUMBER` or a model's folder."""
    if name in BASELINES:
        return BASELINES[name]
    is_word = name.replace("-", "").isalnum() and not Path(name).is_dir()
    if is_word and name not in (registry.PRETRAINED, *FAMILIES) and not registry.versions(family=name):
        known = ", ".join([registry.PRETRAINED, *FAMILIES, *BASELINES])
        raise TickercastError(f"There is no model called {name!r}. Choose from {known}.")
    return open_version(registry.find(name, prices.symbol), extras, name)


def open_version(version: registry.Version, extras: Sequence[ExtraSeries] = (), name: str = "") -> Predictor:
    card = version.card
    lite_file, keras_file = (version.folder / file for file in (registry.LITE_FILE, registry.KERAS_FILE))
    if lite_file.is_file():
        run = partial(lite.run, lite_file.read_bytes())
        open_graph = partial(Graph, run, card["window"], card["holidays"], (HORIZON, len(LEVELS)))
    elif keras_file.is_file():
        open_graph = partial(_keras_graph, keras_file.read_bytes())
    else:
        raise TickercastError(f"{keras_file} is missing. Train the model again, or promote another version.")
    cutoff = pd.Timestamp(card["cutoff"]) if card["cutoff"] else None
    series = extras_for(card["extras"], extras)
    return Stored(name or str(version), cutoff, card["seconds"], series, open_graph)


def _keras_graph(file: bytes) -> Graph:
    from tickercast.networks.network import graph_of, load_shared

    return graph_of(load_shared(file))


def default_extras(family: object, given: Sequence[ExtraSeries]) -> list[ExtraSeries]:
    """The series to train a family with."""
    return list(given) or extras_for(FAMILIES.get(str(family), ()), ())


def extras_for(needed: Sequence[str], given: Sequence[ExtraSeries]) -> list[ExtraSeries]:
    """The series that a model names: those given, by name, and otherwise stored or fetched symbols.

    A leading caret is ignored, since a file of ^GSPC is usually called GSPC.csv.
    """
    by_name = {series.name.lstrip("^"): series for series in given}
    found = []
    for name in needed:
        try:
            found.append(by_name.get(name.lstrip("^")) or library.open_series([library.load_symbol(name)])[0])
        except TickercastError as error:
            others = f", not {', '.join(series.name for series in given)}" if given else ""
            raise TickercastError(
                f"This model needs the series {name}{others}. Give it with --with FILE. {error}"
            ) from error
    return found
