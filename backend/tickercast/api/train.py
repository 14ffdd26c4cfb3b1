"""Train models and keep them in the registry."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from tickercast import library, registry
from tickercast.api.extras import default_extras
from tickercast.api.forecast import require_symbols
from tickercast.api.promote import promote_unless_worse
from tickercast.families import Trunk, name_of
from tickercast.forecasts.extras import require_current, with_lags
from tickercast.forecasts.feature_columns import (
    feature_names,
    feature_series,
    require_current_features,
    up_to_last_features,
)
from tickercast.library import Extra, PricesLike
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry.bases import fair_base, stored_bases
from tickercast.registry.findings import describe_findings, describe_verdicts
from tickercast.registry.listing import cards_table, plot_training
from tickercast.registry.predictors import as_trained, open_version
from tickercast.settings import TrainKeywords, split_options
from tickercast.support import parallel
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError
from tickercast.support.notebook import as_html

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from tickercast.training.fitting import OnEpoch
    from tickercast.training.rate_finder import RateSweep

_Job = tuple[Prices, Sequence[ExtraSeries], Sequence[str], Mapping[str, bytes] | None]

log = logging.getLogger(__name__)


class Trained(BySymbol[registry.Version]):
    def to_frame(self) -> pd.DataFrame:
        return cards_table(self.values())

    def plot(self) -> "Figure":
        return plot_training(list(self.values()))

    def __repr__(self) -> str:
        table = self.to_frame().to_string(index=False)
        return "\n\n".join([describe_verdicts(self.values()), table, describe_findings(self.values())])

    def _repr_html_(self) -> str:
        verdicts, findings = describe_verdicts(self.values()), describe_findings(self.values())
        return as_html([*verdicts.splitlines(), self.to_frame(), *findings.splitlines()])

    def __str__(self) -> str:
        """The name by which `forecast`, `backtest` and `export` know these models.

        A family's name stands for its current versions, so it won't do where one of these is not.
        """
        if len(self) > 1 and all(version.is_current for version in self.values()):
            return next(iter(self.values())).family
        return ", ".join(map(str, self.values()))


def train(
    family: str | Trunk,
    prices: PricesLike | Sequence[PricesLike],
    extras: "Extra | Sequence[Extra]" = (),
    *,
    features: str | Sequence[str] = (),
    resume: bool = False,
    promote: bool | None = None,
    on_epoch: "OnEpoch | None" = None,
    n_jobs: int | None = None,
    **options: Unpack[TrainKeywords],
) -> Trained:
    """Fit, score, export and store a model per symbol. `options` are `Settings` and reading options.

    `features` are columns of each symbol's own file or frame. `resume` goes on from each symbol's current
    model. The new version becomes the current one unless it is shown to be worse, or as `promote` says.
    """
    name, (settings, reading) = name_of(family), split_options(options)
    symbols, given = library.open_inputs(prices, extras, reading)
    require_symbols(symbols)
    series = given if resume else default_extras(family, given)
    asked, pretrained = feature_names(features), open_version(registry.pretrained())
    work = partial(
        _train,
        family=family,
        settings=settings,
        bases=stored_bases(),
        pretrained=pretrained,
        on_epoch=on_epoch,
    )

    def load(symbol: str) -> _Job:
        loaded, used, columns, files = symbols.load(symbol), series, asked, None
        if resume:
            earlier = registry.find(name, loaded)
            files = {file.name: file.read_bytes() for file in earlier.folder.iterdir()}
            used = as_trained(earlier.card, library.find_series(earlier.card["extras"], given))
            columns = _same_features(earlier, asked)
            require_current_features(loaded, columns)
        loaded = with_features_filled(loaded, columns)
        require_current(loaded, used)
        return loaded, with_lags(loaded, used), columns, files

    if on_epoch and n_jobs is None:
        n_jobs = 1  # a callback in a worker would not be heard
    results: dict[str, registry.Version | TickercastError] = {}
    for symbol, files in parallel.map_symbols(load, work, symbols, "Training", parallel.TRAINERS, n_jobs):
        if isinstance(files, TickercastError):
            results[symbol] = files
        else:
            results[symbol] = _store(files, name, symbols.load(symbol), series, promote)
    return Trained(results)


def _store(
    files: Mapping[str, bytes],
    family: str,
    prices: Prices,
    series: Sequence[ExtraSeries],
    promote: bool | None,
) -> registry.Version:
    """Add a trained model to the registry, and make it current if it earns that or `promote` says so."""
    version = registry.add(prices, family, partial(_write, files))
    if leaks := version.card["leaks"]:
        log.warning("%s: likely to give the future away: %s.", prices.symbol, ", ".join(leaks))
    if promote is None:
        _offer(version, prices, series)
    elif promote:
        try:
            registry.promote(version)
        except TickercastError as error:
            log.warning("%s", error)
    return version


def find_rate(
    family: str | Trunk,
    prices: PricesLike,
    extras: "Extra | Sequence[Extra]" = (),
    *,
    features: str | Sequence[str] = (),
    **options: Unpack[TrainKeywords],
) -> "RateSweep":
    """Loss against learning rate on one symbol, with a suggestion. Nothing is stored."""
    name_of(family)
    settings, reading = split_options(options)
    symbol = library.load(prices, **vars(reading))
    series = default_extras(family, library.open_inputs((), extras, reading)[1])
    series += feature_series(symbol, feature_names(features))
    from tickercast.training.examples import up_to_cutoff  # noqa: PLC0415 (TensorFlow)
    from tickercast.training.family_setup import FamilySetup  # noqa: PLC0415 (TensorFlow)
    from tickercast.training.rate_finder import sweep  # noqa: PLC0415 (TensorFlow)

    seen = up_to_cutoff(symbol, settings)
    return sweep(FamilySetup.of(family, settings), seen, series, fair_base(stored_bases(), seen.dates[-1]))


def with_features_filled(prices: Prices, features: Sequence[str]) -> Prices:
    """The rows up to the last that has all the features. A shifted column leaves the final ones empty."""
    filled = up_to_last_features(prices, features)
    if len(filled) < len(prices):
        last = filled.dates[-1].date()
        log.warning(
            "%s: a feature has no value after %s, so the later rows are left out.", prices.symbol, last
        )
    return filled


def _offer(version: registry.Version, prices: Prices, extras: Sequence[ExtraSeries]) -> None:
    filled = up_to_last_features(prices, version.card.get("features", ()))
    if not promote_unless_worse(version, filled, extras).promoted and not version.card["leaks"]:
        log.warning("%s is stored, but is not the current model. To make it so, add `promote=True`.", version)


def _same_features(earlier: registry.Version, asked: Sequence[str]) -> list[str]:
    kept = earlier.card.get("features", [])
    if asked and {*map(str.upper, asked)} != {*map(str.upper, kept)}:
        raise TickercastError("A continued model keeps its features. Train a fresh one to change them.")
    return kept


def _train(job: _Job, family: str | Trunk, **shared: Any) -> Mapping[str, bytes]:
    from tickercast.training.versions import train_version  # noqa: PLC0415 (TensorFlow)

    prices, extras, features, earlier = job
    return train_version(family, prices, extras=extras, features=features, earlier=earlier, **shared)


def _write(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).write_bytes(content)
