"""Train one model for all symbols, and keep it in the registry or in a folder."""

import shlex
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tickercast import library, registry
from tickercast.forecasts.contract import MIN_ROWS
from tickercast.judge import score_model
from tickercast.library import Wanted
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Prices
from tickercast.settings import Settings
from tickercast.support import parallel
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically
from tickercast.support.progress import track
from tickercast.training.examples import up_to_cutoff
from tickercast.training.pool_fitting import EPOCHS, RATE, fit_pool
from tickercast.training.pooling import Pool
from tickercast.training.saving import save

SCORED_EVERY = 5


def pretrain(
    prices: Wanted | Sequence[Wanted],
    until: str,
    output: str | Path | None = None,
    *,
    epochs: int | None = None,
    rate: float | None = None,
    seed: int | None = None,
    **reading: Any,
) -> registry.Version:
    """One model from all symbols' rows up to `until`, scored on their later ones.

    It becomes `pretrained`, or goes to the new folder `output`.
    """
    settings = Settings(epochs=epochs, rate=rate, seed=seed, cutoff=until)
    if output is not None and Path(output).exists():
        raise TickercastError(f"{output} already exists. Name a new folder.")
    wanted = library.open_inputs(prices, (), ReadOptions.of(reading))[0]
    symbols = BySymbol(parallel.each(partial(_long_enough, settings=settings), wanted, "Reading"))
    write = partial(_fit_and_save, symbols, settings, _file_names(prices))
    if output is not None:
        with atomically(Path(output)) as draft:
            draft.mkdir()
            write(draft)
        return registry.Version(registry.ANY_SYMBOL, registry.PRETRAINED, 0, Path(output))
    version = registry.add(registry.ANY_SYMBOL, registry.PRETRAINED, write)
    registry.promote(version)
    return version


def _long_enough(prices: Prices, settings: Settings) -> Prices:
    if (rows := len(up_to_cutoff(prices, settings))) <= MIN_ROWS:
        raise TickercastError(
            f"{prices.symbol} needs over {MIN_ROWS} rows up to {settings.cutoff} to train on. "
            f"Received: {rows}. Load more history, or choose a later --until."
        )
    return prices


def _fit_and_save(symbols: Mapping[str, Prices], settings: Settings, names: list[str], folder: Path) -> None:
    epochs, rate, seed = settings.epochs or EPOCHS, settings.rate or RATE, settings.seed or 0
    pool = Pool([up_to_cutoff(prices, settings) for prices in symbols.values()])
    network, curve = fit_pool(pool, epochs, rate, seed)
    options = f"--until {settings.cutoff} --epochs {epochs} --rate {rate:g} --seed {seed}"
    facts = {
        "symbols": list(symbols),
        "seed": seed,
        "settings": {"epochs": epochs, "rate": rate},
        "command": f"tickercast pretrain {shlex.join(names) or 'PRICES'} {options}",
        "history": {"loss": curve},
        "scorecard": score_model(network, track(symbols.values(), "Scoring", len(symbols)), SCORED_EVERY),
    }
    save(network, folder, facts)


def _file_names(prices: Wanted | Sequence[Wanted]) -> list[str]:
    """Without their folders, since a card is published."""
    given = prices if isinstance(prices, list | tuple) else [prices]
    return [Path(name).name for name in given if isinstance(name, str | Path)]
