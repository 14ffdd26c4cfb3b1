"""Walk models over past prices, and score them beside the baselines."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from numbers import Real
from pathlib import Path
from typing import Unpack

import pandas as pd

from tickercast.api.contenders import Model, contenders
from tickercast.api.extras import default_extras, opener_with
from tickercast.api.forecast import ON_THREADS, require_symbols
from tickercast.api.refitting import FamilyFit, is_family
from tickercast.api.train import with_features_filled
from tickercast.families import FAMILIES
from tickercast.forecasts.feature_columns import feature_names
from tickercast.forecasts.forecast import Predictor
from tickercast.forecasts.horizons import require_year, trading_days
from tickercast.forecasts.latest import describe_inputs
from tickercast.judge import scorecard
from tickercast.judge.outside.entries import OutsideTables
from tickercast.judge.outside.predictor import OwnPredictor
from tickercast.judge.outside.table import WrittenForecasts
from tickercast.judge.rules import HORIZONS
from tickercast.judge.scorecard import Scorecard
from tickercast.judge.trial import Schedule, Trial, choose_origins, run_trial
from tickercast.judge.walking import Refitted, refuse_look_ahead
from tickercast.library import Extra, PricesLike, open_inputs, several
from tickercast.prices.options import parse_day
from tickercast.prices.prices import Prices
from tickercast.registry import PRETRAINED
from tickercast.registry.bases import stored_bases
from tickercast.settings import TrainKeywords, require, split_options
from tickercast.support import parallel
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically
from tickercast.support.outputs import keep_other_file, require_not_an_input
from tickercast.support.words import plural

_Job = tuple[Prices, Mapping[str, Predictor], Schedule]
HIGHEST_COST = 0.05
MOST_ROWS = 100_000
"""More than any history of days."""

log = logging.getLogger(__name__)


def backtest(
    prices: PricesLike | Sequence[PricesLike],
    models: Model | Sequence[Model] = ("pretrained",),
    *,
    start: date | str | None = None,
    end: date | str | None = None,
    step: int = 1,
    horizons: int | Sequence[int] = (),
    extras: "Extra | Sequence[Extra]" = (),
    features: str | Sequence[str] = (),
    refit: int = 250,
    cost: float = 0.001,
    forecasts: str | Path | None = None,
    n_jobs: int | None = None,
    **options: Unpack[TrainKeywords],
) -> Scorecard:
    """Score `models` on every `step`th day from `start` to `end`, beside the random walk.

    `horizons` are the trading days ahead to score, up to a year: 1, 5 and 20 by default.

    A family's name or a trunk function is fitted every `refit` rows, with `train`'s `features` and `options`;
    with `refit=0` a family stands for each symbol's current model. Any other name, a folder or a predictor is
    judged as it is. A file or a frame holds anyone's forecasts, which set the days and the default horizons.
    `cost` is the share of each trade that is lost, and `forecasts` a CSV file for the first model's.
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
    models = several(models)
    named = contenders(models, reading)
    tables = {name: model for name, model in named.items() if isinstance(model, WrittenForecasts)}
    onlookers = (
        frozenset([PRETRAINED] if tables or any(map(is_family, named.values())) else []) - named.keys()
    )
    named |= {name: name for name in (*onlookers, "walk")}
    schedule = Schedule(first, last, step, tuple(asked or HORIZONS), cost, forecasts is not None, onlookers)
    if forecasts is not None and len(named.keys() - {"walk"}) > 1:
        log.info("%s gets the forecasts of the first model, %s.", forecasts, next(iter(named)))
    prices, extras = several(prices), several(extras)
    require_not_an_input("forecasts", forecasts, [prices, extras, models, options.get("earnings")])
    symbols, series = open_inputs(prices, extras, reading)
    require_symbols(symbols)
    entries = OutsideTables(tables, symbols, asked)
    opener, notes = opener_with(series), dict[str, None]()
    columns = feature_names(features)
    fits = {
        name: FamilyFit(model, settings, default_extras(model, series), columns)
        for name, model in named.items()
        if callable(model) or (refit and isinstance(model, str) and model in FAMILIES)
    }
    if columns and not fits:
        raise TickercastError(
            "`features` are for a family that is fitted here, such as gru. A stored model finds its own."
        )
    bases, total = stored_bases() if fits else [], Trial()

    def load(symbol: str) -> _Job:
        own, predictors = with_features_filled(symbols.load(symbol), columns), dict[str, Predictor]()
        placed, reached = entries.place(own, symbol)
        ahead = reached or schedule.horizons
        require_year("horizons", own, ahead[-1])
        for name, model in named.items():
            if name in fits:
                predictors[name] = Refitted(name, fits[name], refit or len(own))
            elif isinstance(model, str):
                predictors[name] = opener.open(model, own, ahead)
            else:
                predictors[name] = model if isinstance(model, OwnPredictor) else placed[name]
            notes.update(dict.fromkeys(f"{name}: {note}" for note in describe_inputs(predictors[name], own)))
        own_schedule = replace(schedule, horizons=ahead, with_traces=not total.traces)
        for name, fit in fits.items():
            started = fit.starting_at(own, int(choose_origins(own, predictors, own_schedule)[0]), bases)
            predictors[name] = Refitted(name, started, refit or len(own))
            notes.update(dict.fromkeys(f"{name}: {note}" for note in started.notes_on(own)))
        return own, predictors, own_schedule

    workers = parallel.THREADS if named.keys() - tables.keys() <= ON_THREADS else parallel.PROCESSES
    if n_jobs is None and any(isinstance(model, OwnPredictor) for model in named.values()):
        n_jobs = 1  # the user's own object may keep state, or not pickle
    trials = parallel.map_symbols(
        load, _backtest_symbol, entries.symbols, "Backtesting", parallel.TRAINERS if fits else workers, n_jobs
    )
    results: dict[str, list[tuple[object, ...]] | TickercastError] = {}
    with _appending(forecasts) as append:
        for symbol, trial in trials:
            if isinstance(trial, TickercastError):
                results[symbol] = trial
                continue
            append(trial.csv)
            total.absorb(trial)
            results[symbol] = scorecard.symbol_rows(symbol, trial)
        rows = BySymbol(results)
    _require_scores(total, list(tables))
    return Scorecard(
        models=scorecard.unseen_cards(total, list(named), onlookers),
        in_sample=scorecard.in_sample_cards(total, list(named)),
        symbols=pd.DataFrame(
            [row for own in rows.values() for row in own], columns=scorecard.BY_SYMBOL_COLUMNS
        ),
        skipped={symbol: str(error) for symbol, error in rows.failures.items()},
        cost=cost,
        traces=total.traces,
        notes=[*_unscored(total, asked), *notes, *entries.notes()],
        records=total.records,
    )


def _backtest_symbol(job: _Job) -> Trial:
    """Score one symbol. The user's own predictors are first checked for look-ahead."""
    prices, predictors, schedule = job
    origins = choose_origins(prices, predictors, schedule)
    for predictor in predictors.values():
        if isinstance(predictor, OwnPredictor):
            refuse_look_ahead(predictor, prices, int(origins[0]))
    return run_trial(prices, predictors, origins, schedule)


def _require_scores(total: Trial, tables: list[str]) -> None:
    if set(tables) - {name for name, _ in [*total.unseen, *total.in_sample]}:
        raise TickercastError(
            f"{' and '.join(tables)} have no day in common to be scored on. Judge them one at a time."
        )


def _unscored(total: Trial, asked: Sequence[int]) -> Iterator[str]:
    """Why a horizon that was asked for has no scores."""
    for reason in total.shortfalls.values() if asked else ():
        yield f"{reason}, so it is not scored at every horizon."
    scored = {horizon for _, horizon in [*total.unseen, *total.in_sample]}
    for horizon in asked:
        if horizon not in scored:
            yield f"No outcome {plural(horizon, 'day')} ahead is known yet."


@contextmanager
def _appending(file: str | Path | None) -> Iterator[Callable[[bytes], object]]:
    """Joins CSV texts under one header as they come. The file appears only when all are there."""
    if file is None:
        yield lambda _: None
        return
    file = Path(file).expanduser()
    require("forecasts", file, not file.is_dir(), "a file, not a folder")
    with atomically(file, durable=False) as draft, draft.open("wb") as stream:
        yield lambda text: stream.write(text.partition(b"\n")[2] if stream.tell() else text)
        keep_other_file(file, b"symbol,origin,horizon,")
