"""Walk models over past prices, and score them beside the baselines."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from tickercast.families import FAMILIES, Trunk, name_of
from tickercast.forecasts.forecast import Predictor
from tickercast.judge import scorecard
from tickercast.judge.scorecard import Scorecard
from tickercast.judge.trial import Plan, Trial, choose_origins, run_trial
from tickercast.judge.walking import Refitted, refuse_look_ahead
from tickercast.library import Extra, Wanted, open_inputs
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry import PRETRAINED
from tickercast.registry.predictors import default_extras, open_predictor
from tickercast.settings import Settings, parse_day, require, split_options
from tickercast.support import parallel
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically
from tickercast.support.lazy import Lazy

Model = str | Path | Predictor | Trunk
_Job = tuple[Prices, Mapping[str, Predictor]]
HIGHEST_COST = 0.05

log = logging.getLogger(__name__)


def backtest(
    prices: Wanted | Sequence[Wanted],
    models: Model | Sequence[Model] = ("pretrained",),
    *,
    start: date | str | None = None,
    end: date | str | None = None,
    step: int = 1,
    extras: "Extra | Sequence[Extra]" = (),
    refit: int = 250,
    cost: float = 0.001,
    forecasts: str | Path | None = None,
    **options: Any,
) -> Scorecard:
    """Score `models` on every `step`th day from `start` to `end`, beside the random walk.

    A family's name or a trunk function is fitted every `refit` rows, with `train`'s `options`; with `refit=0`
    a family stands for each symbol's current model. Any other name, a folder or a predictor is judged as it
    is. `cost` is the share of each trade that is lost, and `forecasts` a CSV file for the first model's.
    """
    require("step", step, step >= 1, "at least 1 trading day")
    require("refit", refit, refit >= 0, "a number of rows, or 0 for the stored model")
    require("cost", cost, 0 <= cost <= HIGHEST_COST, f"a share from 0 to {HIGHEST_COST} (0.001 is 0.1%)")
    settings, reading = split_options(options)
    require("cutoff", settings.cutoff, not settings.cutoff, "left out, since --from sets where fitting stops")
    days = parse_day("start", start), parse_day("end", end)
    first, last = (pd.Timestamp(day) if day else None for day in days)
    plan = Plan(first, last, step, cost, with_csv=forecasts is not None)
    named = _named(models)
    if forecasts is not None and len(named.keys() - {"walk"}) > 1:
        log.info("%s gets the forecasts of the first model, %s.", forecasts, next(iter(named)))
    symbols, series = open_inputs(prices, extras, reading)
    refitted = {
        name: partial(_fit, model, settings, default_extras(model, series))
        for name, model in named.items()
        if callable(model) or (refit and isinstance(model, str) and model in FAMILIES)
    }

    def job(symbol: str) -> _Job:
        own, predictors = symbols[symbol], dict[str, Predictor]()
        for name, model in named.items():
            if name in refitted:
                predictors[name] = Refitted(name, refitted[name], refit or len(own))
            elif not callable(model):
                predictors[name] = open_predictor(model, own, series) if isinstance(model, str) else model
        return own, predictors

    foreign = [name for name, model in named.items() if not (isinstance(model, str) or callable(model))]
    work = partial(_run, plan=plan, foreign=foreign)
    jobs = Lazy({symbol: partial(job, symbol) for symbol in symbols})
    one_network = named.keys() - {"walk", "drift", "average"} == {PRETRAINED} and not (foreign or refitted)

    total = Trial()
    with _appending(forecasts) as append:

        def absorb(symbol: str, trial: Trial) -> list[tuple[object, ...]]:
            append(trial.csv)
            total.absorb(trial)
            return scorecard.symbol_rows(symbol, trial)

        rows = BySymbol(
            (symbol, trial if isinstance(trial, TickercastError) else absorb(symbol, trial))
            for symbol, trial in parallel.each(work, jobs, "Backtesting", threads=one_network)
        )
    return Scorecard(
        models=scorecard.unseen_cards(total, list(named)),
        in_sample=scorecard.in_sample_cards(total, list(named)),
        symbols=pd.DataFrame(
            [row for own in rows.values() for row in own], columns=scorecard.BY_SYMBOL_COLUMNS
        ),
        skipped={symbol: str(error) for symbol, error in rows.failures.items()},
        cost=cost,
        traces=total.traces,
    )


def _run(job: _Job, plan: Plan, foreign: Sequence[str]) -> Trial:
    """One symbol's work. `foreign` names the user's own predictors, which are checked for look-ahead."""
    prices, predictors = job
    origins = choose_origins(prices, predictors, plan)
    for name in foreign:
        refuse_look_ahead(predictors[name], prices, int(origins[0]))
    return run_trial(prices, predictors, origins, plan)


def _fit(family: str | Trunk, settings: Settings, extras: Sequence[ExtraSeries], prices: Prices) -> Predictor:
    from tickercast.training.fitting import fit

    return fit(family, prices, settings, extras)


def _named(models: Model | Sequence[Model]) -> dict[str, str | Predictor | Trunk]:
    """Each model under a name of its own, with `walk` among them."""
    named: dict[str, str | Predictor | Trunk] = {}
    for model in [models] if isinstance(models, str) or not isinstance(models, Sequence) else models:
        if isinstance(model, str | Path):
            named[str(model)] = str(model)
        elif callable(model) or all(hasattr(model, part) for part in ("name", "cutoff", "predict")):
            name = name_of(model) if callable(model) else model.name
            while name in named or name in ("walk", "garch"):
                name += "+"
            named[name] = model
        else:
            require("models", model, False, "names, folders, predictors or trunk functions")
    return named | {"walk": "walk"}


@contextmanager
def _appending(file: str | Path | None) -> Iterator[Callable[[str], object]]:
    """Joins CSV texts under one header as they come. The file appears only when all are there."""
    if file is None:
        yield lambda _: None
        return
    require("forecasts", file, not Path(file).is_dir(), "a file, not a folder")
    with atomically(Path(file)) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        yield lambda text: stream.write(text.partition("\n")[2] if stream.tell() else text)
