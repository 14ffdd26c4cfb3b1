"""Continue the models that are due, and promote those that earn it."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from tickercast import registry
from tickercast.api.promote import FEWEST_ORIGINS, decision_on, promote_if_earned
from tickercast.api.train import train
from tickercast.api.update.outcome import Update
from tickercast.families import FAMILIES
from tickercast.prices import store
from tickercast.settings import Settings

TRAINED_TOGETHER = 100
"""Enough to fill the cores, and few enough to hold in memory."""


def current_of(named: Sequence[str]) -> list[registry.Version]:
    chosen = {name.upper() for name in named}
    return [
        version
        for version in registry.versions()
        if version.family in FAMILIES
        and (not named or version.symbol.upper() in chosen)
        and version.is_current
        and store.has(version.symbol)
    ]


def continue_models(named: Sequence[str], retrain_after: int, done: Update) -> None:
    due = defaultdict(list)
    for version in current_of(named):
        with done.attempt(str(version)):
            if _is_due(version, retrain_after):
                due[version.family].append(version.symbol)
    for family, symbols in due.items():
        for first in range(0, len(symbols), TRAINED_TOGETHER):
            with done.attempt(f"Continuing {family}"):
                _continue(family, symbols[first : first + TRAINED_TOGETHER], done)


def _is_due(version: registry.Version, retrain_after: int) -> bool:
    """Count the rows that training would gain. The latest are always held back, to judge it on.

    A version that was tried and lost counts too, or it would be trained again every night.
    """
    from tickercast.training.examples import up_to_cutoff  # noqa: PLC0415 (TensorFlow)

    prices = store.load(version.symbol)
    trainable = up_to_cutoff(prices, Settings()).dates
    tried = [other for other in registry.versions(version.symbol, version.family) if decision_on(other)]
    newest = max(pd.Timestamp(str(other.card["cutoff"])) for other in [version, *tried])
    can_be_judged = len(prices) - len(trainable) > FEWEST_ORIGINS
    return can_be_judged and int((trainable > newest).sum()) >= retrain_after


def _continue(family: str, symbols: Sequence[str], done: Update) -> None:
    prices = {symbol: store.load(symbol) for symbol in symbols}
    trained = train(family, list(prices.values()), resume=True, promote=False)
    done.failures += [f"{symbol}: {error}" for symbol, error in trained.failures.items()]
    for symbol, version in trained.items():
        done.continued.append(version)
        with done.attempt(str(version)):
            if promote_if_earned(version, prices[symbol]).promoted:
                done.promoted.append(version)
