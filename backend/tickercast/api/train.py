"""Train models and keep them in the registry."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from tickercast import library, registry
from tickercast.api.extras import default_extras
from tickercast.families import Trunk, name_of
from tickercast.forecasts.extras import describe_lags, require_current, with_lags
from tickercast.library import Extra, Wanted
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry.listing import cards_table, plot_histories
from tickercast.registry.predictors import as_trained
from tickercast.settings import Settings, split_options
from tickercast.support import parallel
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError
from tickercast.support.lazy import Lazy

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from tickercast.training.fitting import OnEpoch
    from tickercast.training.rate_finder import RateSweep

_Job = tuple[Prices, Sequence[ExtraSeries], Mapping[str, bytes] | None]

log = logging.getLogger(__name__)


class Trained(BySymbol[registry.Version]):
    def to_frame(self) -> pd.DataFrame:
        return cards_table(self.values())

    def plot(self) -> "Figure":
        return plot_histories(list(self.values()))

    def __repr__(self) -> str:
        return self.to_frame().to_string(index=False)

    def __str__(self) -> str:
        """The name by which `forecast`, `backtest` and `export` know these models."""
        first = next(iter(self.values()))
        return str(first) if len(self) == 1 else first.family


def train(
    family: str | Trunk,
    prices: Wanted | Sequence[Wanted],
    extras: "Extra | Sequence[Extra]" = (),
    *,
    resume: bool = False,
    promote: bool = True,
    on_epoch: "OnEpoch | None" = None,
    **options: Any,
) -> Trained:
    """Fit, score, export and store a model per symbol. `options` are `Settings` and reading options.

    `resume` goes on from each symbol's current model. `promote` makes the new version the current one.
    """
    name, (settings, reading) = name_of(family), split_options(options)
    symbols, given = library.open_inputs(prices, extras, reading)
    series = given if resume else default_extras(family, given)
    work = partial(_train, family=family, settings=settings, on_epoch=on_epoch)

    def job(symbol: str) -> _Job:
        own, used, files = symbols[symbol], series, None
        if resume:
            earlier = registry.find(name, symbol)
            files = {file.name: file.read_bytes() for file in earlier.folder.iterdir()}
            used = as_trained(earlier.card, library.find_series(earlier.card["extras"], given))
        require_current(own, used)
        for lag in describe_lags(own, used):
            log.info("%s: %s", symbol, lag)
        return own, with_lags(own, used), files

    def stored() -> Iterator[tuple[str, registry.Version | TickercastError]]:
        jobs = Lazy({symbol: partial(job, symbol) for symbol in symbols})
        for symbol, files in parallel.each(work, jobs, "Training"):
            if isinstance(files, TickercastError):
                yield symbol, files
                continue
            version = registry.add(symbol, name, partial(_write, files))
            if promote:
                registry.promote(version)
            yield symbol, version

    return Trained(stored())


def find_rate(
    family: str | Trunk, prices: Wanted, extras: "Extra | Sequence[Extra]" = (), **options: Any
) -> "RateSweep":
    """Loss against learning rate on one symbol, with a suggestion. Nothing is stored."""
    name_of(family)
    settings, reading = split_options(options)
    symbol = library.load(prices, **vars(reading))
    series = default_extras(family, library.open_inputs((), extras, reading)[1])
    from tickercast.training.examples import up_to_cutoff
    from tickercast.training.rate_finder import sweep
    from tickercast.training.recipe import Recipe

    return sweep(Recipe.of(family, settings), up_to_cutoff(symbol, settings), series)


def _train(
    job: _Job, family: str | Trunk, settings: Settings, on_epoch: "OnEpoch | None"
) -> Mapping[str, bytes]:
    from tickercast.training.versions import train_version

    prices, extras, earlier = job
    return train_version(family, prices, settings, extras, earlier, on_epoch)


def _write(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).write_bytes(content)
