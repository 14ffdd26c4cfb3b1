"""Walk models over past prices, and score them beside the baselines."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, cast

import pandas as pd

from tickercast.api.extras import default_extras, opener_with
from tickercast.api.forecast import require_symbols
from tickercast.families import FAMILIES, Trunk, name_of
from tickercast.forecasts.extras import describe_lags
from tickercast.forecasts.forecast import Predictor
from tickercast.forecasts.horizons import beyond_reach, require_year, trading_days
from tickercast.judge import scorecard
from tickercast.judge.rules import HORIZONS
from tickercast.judge.scorecard import Scorecard
from tickercast.judge.trial import Schedule, Trial, choose_origins, run_trial
from tickercast.judge.walking import Refitted, refuse_look_ahead
from tickercast.library import Extra, Wanted, open_inputs, several
from tickercast.prices.options import parse_day
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry import PRETRAINED
from tickercast.settings import Settings, require, split_options
from tickercast.support import parallel
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically
from tickercast.support.lazy import Lazy
from tickercast.support.outputs import keep_other_file, require_apart
from tickercast.support.words import plural

Model = str | Path | Predictor | Trunk
_Job = tuple[Prices, Mapping[str, Predictor]]
HIGHEST_COST = 0.05
MOST_ROWS = 100_000
"""More than any history of days."""

log = logging.getLogger(__name__)


def backtest(
    prices: Wanted | Sequence[Wanted],
    models: Model | Sequence[Model] = ("pretrained",),
    *,
    start: date | str | None = None,
    end: date | str | None = None,
    step: int = 1,
    horizons: int | Sequence[int] = (),
    extras: "Extra | Sequence[Extra]" = (),
    refit: int = 250,
    cost: float = 0.001,
    forecasts: str | Path | None = None,
    **options: Any,
) -> Scorecard:
    """Score `models` on every `step`th day from `start` to `end`, beside the random walk.

    `horizons` are the trading days ahead to score, up to a year: 1, 5 and 20 by default.

    A family's name or a trunk function is fitted every `refit` rows, with `train`'s `options`; with `refit=0`
    a family stands for each symbol's current model. Any other name, a folder or a predictor is judged as it
    is. `cost` is the share of each trade that is lost, and `forecasts` a CSV file for the first model's.
    """
    step = trading_days("step", step, MOST_ROWS)
    refit = 0 if refit == 0 else trading_days("refit", refit, MOST_ROWS)
    asked = sorted({trading_days("horizons", horizon) for horizon in several(horizons)})
    require(
        "cost",
        cost,
        isinstance(cost, Real) and 0 <= cost <= HIGHEST_COST,
        f"a share from 0 to {HIGHEST_COST} (0.001 is 0.1%)",
    )
    settings, reading = split_options(options)
    require(
        "cutoff", settings.cutoff, not settings.cutoff, "left out, since `start` sets where fitting stops"
    )
    days = parse_day("start", start), parse_day("end", end)
    first, last = (pd.Timestamp(day) if day else None for day in days)
    schedule = Schedule(first, last, step, tuple(asked or HORIZONS), cost, with_csv=forecasts is not None)
    named = _named(models)
    if forecasts is not None and len(named.keys() - {"walk"}) > 1:
        log.info("%s gets the forecasts of the first model, %s.", forecasts, next(iter(named)))
    prices, extras = several(prices), several(extras)
    require_apart("forecasts", forecasts, [prices, extras, named, options.get("earnings")])
    symbols, series = open_inputs(prices, extras, reading)
    require_symbols(symbols)
    opener, notes = opener_with(series), dict[str, None]()
    trained_with = {
        name: default_extras(model, series)
        for name, model in named.items()
        if callable(model) or (refit and isinstance(model, str) and model in FAMILIES)
    }

    def job(symbol: str) -> _Job:
        own, predictors = symbols[symbol], dict[str, Predictor]()
        require_year("horizons", own, schedule.horizons[-1])
        for name, model in named.items():
            if name in trained_with:
                fit = partial(_fit, cast("str | Trunk", model), settings, trained_with[name])
                predictors[name] = Refitted(name, fit, refit or len(own))
            elif not callable(model):
                predictors[name] = (
                    opener.open(model, own.symbol, schedule.horizons) if isinstance(model, str) else model
                )
            used = trained_with.get(name, getattr(predictors[name], "extras", []))
            notes.update(dict.fromkeys(f"{name}: {lag}" for lag in describe_lags(own, used)))
        return own, predictors

    foreign = [name for name, model in named.items() if not (isinstance(model, str) or callable(model))]
    work = partial(_run, schedule=schedule, foreign=foreign)
    jobs = Lazy({symbol: partial(job, symbol) for symbol in symbols})
    one_network = named.keys() - {"walk", "drift", "average"} == {PRETRAINED} and not (
        foreign or trained_with
    )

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
        notes=[*_unscored(total, asked), *notes],
        records=total.records,
    )


def _run(job: _Job, schedule: Schedule, foreign: Sequence[str]) -> Trial:
    """One symbol's work. `foreign` names the user's own predictors, which are checked for look-ahead."""
    prices, predictors = job
    origins = choose_origins(prices, predictors, schedule)
    for name in foreign:
        refuse_look_ahead(predictors[name], prices, int(origins[0]))
    return run_trial(prices, predictors, origins, schedule)


def _unscored(total: Trial, asked: Sequence[int]) -> Iterator[str]:
    """Why a horizon that was asked for has no scores."""
    for name, reach in total.reaches.items() if asked else ():
        yield f"{beyond_reach(name, reach)}, so it is not scored beyond that."
    scored = {horizon for _, horizon in [*total.unseen, *total.in_sample]}
    for horizon in asked:
        if horizon not in scored:
            yield f"No outcome {plural(horizon, 'day')} ahead is known yet."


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
    file = Path(file).expanduser()
    require("forecasts", file, not file.is_dir(), "a file, not a folder")
    with atomically(file) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        yield lambda text: stream.write(text.partition("\n")[2] if stream.tell() else text)
        keep_other_file(file, b"symbol,origin,horizon,")
