"""Train one model for all symbols, and keep it in the registry or in a folder."""

import shlex
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Unpack

from tickercast import library, registry
from tickercast.api.forecast import require_symbols
from tickercast.api.promote import promote_pooled_if_earned
from tickercast.forecasts.contract import MIN_ROWS
from tickercast.judge.track_record import score_model
from tickercast.library import PricesLike
from tickercast.prices.options import ReadKeywords, ReadOptions
from tickercast.prices.prices import Prices
from tickercast.settings import Settings
from tickercast.support import parallel
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically
from tickercast.support.progress import track
from tickercast.training.examples import up_to_cutoff
from tickercast.training.pool_fitting import EPOCHS, RATE, fit_pool
from tickercast.training.saving import save

SCORED_EVERY = 5
KEYWORDS = ("epochs", "rate", "seed", "promote")


def pretrain(
    prices: PricesLike | Sequence[PricesLike],
    until: str,
    output: str | Path | None = None,
    *,
    epochs: int | None = None,
    rate: float | None = None,
    seed: int | None = None,
    promote: bool = False,
    **reading: Unpack[ReadKeywords],
) -> registry.Version:
    """Train one model on all symbols' rows up to `until`, and score it on their later ones.

    It becomes `pretrained` if it beats the current one on those rows, or if `promote` says so. With
    `output`, it goes to that new folder and not to the home one.
    """
    settings = Settings(epochs=epochs, rate=rate, seed=seed, cutoff=until)
    output = None if output is None else Path(output).expanduser()
    if output is not None and output.exists():
        raise TickercastError(f"{output} already exists. Name a new folder.")
    if output is not None and promote:
        raise TickercastError("Only a model in the home folder can be the default. Leave out `output`.")
    options, inputs = ReadOptions.of(reading, KEYWORDS), library.several(prices)
    wanted = library.open_inputs(inputs, (), options)[0]
    require_symbols(wanted)
    check = partial(_long_enough, settings=settings)
    symbols = BySymbol(dict(parallel.map_symbols(wanted.load, check, wanted, "Reading", parallel.ONE_THREAD)))
    write = partial(_fit_and_save, symbols, settings, _arguments(inputs, options))
    if output is not None:
        with atomically(output) as draft:
            draft.mkdir()
            write(draft)
        return registry.Version(registry.ANY_SYMBOL, registry.PRETRAINED, 0, output)
    version = registry.add(registry.ANY_SYMBOL, registry.PRETRAINED, write)
    if promote:
        registry.promote(version)
    else:
        promote_pooled_if_earned(version, track(symbols.values(), "Comparing", len(symbols)))
    return version


def _long_enough(prices: Prices, settings: Settings) -> Prices:
    if (rows := prices.rows_up_to(str(settings.cutoff))) <= MIN_ROWS:
        raise TickercastError(
            f"{prices.symbol} needs over {MIN_ROWS} rows up to {settings.cutoff} to train on. "
            f"Received: {rows}. Load more history, or choose a later `until`."
        )
    return prices


def _fit_and_save(symbols: Mapping[str, Prices], settings: Settings, arguments: str, folder: Path) -> None:
    epochs, rate, seed = settings.epochs or EPOCHS, settings.rate or RATE, settings.seed or 0
    known = [up_to_cutoff(prices, settings) for prices in symbols.values()]
    network, curve = fit_pool(known, epochs, rate, seed)
    options = f"--until {settings.cutoff} --epochs {epochs} --rate {rate:g} --seed {seed}"
    facts = {
        "symbols": list(symbols),
        "seed": seed,
        "settings": {"epochs": epochs, "rate": rate},
        "command": f"tickercast pretrain {arguments} {options}",
        "history": {"loss": curve},
        "scorecard": score_model(network, track(symbols.values(), "Scoring", len(symbols)), SCORED_EVERY),
    }
    save(network, folder, facts)


def _arguments(inputs: list[PricesLike], options: ReadOptions) -> str:
    """The inputs as the card's command names them: without their folders, since a card may be handed on."""

    def named(given: object, otherwise: str) -> str:
        return Path(given).name if isinstance(given, str | Path) else otherwise

    earnings = [] if options.earnings is None else ["--earnings", named(options.earnings, "EARNINGS")]
    return shlex.join([*dict.fromkeys(named(given, "PRICES") for given in inputs), *earnings])
