"""Run a classic recipe."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Unpack

from tickercast import library
from tickercast.api.extras import default_extras
from tickercast.classics.experiment import Experiment
from tickercast.classics.recipes import bare, recipe_for
from tickercast.classics.reproduction import Reproduction, SymbolRun
from tickercast.classics.rows import choose_rows
from tickercast.families import Trunk, name_of
from tickercast.library import Extra, PricesLike
from tickercast.prices import store
from tickercast.prices.options import parse_day
from tickercast.prices.prices import Prices
from tickercast.settings import Settings, TrainKeywords, split_options
from tickercast.support import parallel
from tickercast.support.errors import TickercastError

if TYPE_CHECKING:
    from tickercast.training.fitting import OnEpoch


def reproduce(
    family: str | Trunk,
    prices: PricesLike | Sequence[PricesLike] | None = None,
    extras: Extra | Sequence[Extra] = (),
    *,
    start: date | str | None = None,
    end: date | str | None = None,
    product: bool = False,
    on_epoch: "OnEpoch | None" = None,
    **options: Unpack[TrainKeywords],
) -> Reproduction:
    """A classic recipe beside its baseline, on `prices` or else on its own symbols. Nothing is stored.

    `options` are `Settings` and reading options. `product` adds the family fitted from the filter, with its
    defaults. `on_epoch` hears of each network in turn, with the test loss as the validation loss.
    """
    recipe, (chosen, reading) = recipe_for(family), split_options(options)
    first, last = parse_day("start", start), parse_day("end", end)
    if first and last and first > last:
        raise TickercastError(f"The first date, {first}, is after the last, {last}. Swap them.")
    own = [bare(symbol) if store.has(bare(symbol)) else symbol for symbol in recipe.symbols]
    symbols, given = library.open_inputs(own if prices is None else prices, extras, reading)
    if not symbols:
        raise TickercastError("`prices` is empty. Give a symbol, a file or a frame, or leave it out.")
    series, settings = default_extras(family, given), chosen.over(recipe.settings)

    def work(history: Prices) -> SymbolRun:
        rows, reason = choose_rows(history, recipe, first, last)
        product_settings = Settings(seed=chosen.seed) if product else None
        experiment = Experiment(family, rows, history, series, settings, product_settings, on_epoch)
        from tickercast.classics.runners import RUNNERS  # noqa: PLC0415 (TensorFlow)

        return SymbolRun(**vars(RUNNERS[recipe.runner](experiment)), dates=rows.dates, reason=reason)

    name = family if isinstance(family, str) else name_of(family)
    n_jobs = 1 if on_epoch else None  # a callback in a worker would not be heard
    runs = parallel.map_symbols(symbols.load, work, symbols, "Reproducing", parallel.TRAINERS, n_jobs)
    return Reproduction(name, recipe, dict(runs))
