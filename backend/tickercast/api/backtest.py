"""Backtest models: forecast from past days, and score the results beside the baselines."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from numbers import Real
from pathlib import Path
from typing import Unpack

import pandas as pd

from tickercast.api.candidates import Candidate, FamilyFit, Model, name_candidates, unrequested_references
from tickercast.api.extras import default_extras, model_loader
from tickercast.api.forecast import ON_THREADS, require_symbols
from tickercast.api.train import with_features_filled
from tickercast.families import FAMILIES
from tickercast.forecasts.feature_columns import feature_names
from tickercast.forecasts.forecast import Predictor
from tickercast.forecasts.horizons import require_year, trading_days
from tickercast.forecasts.last_bar import describe_inputs
from tickercast.judge.constants import HORIZONS
from tickercast.judge.external.predictor import CustomPredictor
from tickercast.judge.external.table import ForecastTable
from tickercast.judge.external.table_set import TableSet
from tickercast.judge.scorecard import MOST_SYMBOLS_KEPT, Scorecard, SymbolRows, scorecard_of, symbol_rows
from tickercast.judge.symbol_backtest import BacktestPlan, Results, backtest_symbol, choose_origins
from tickercast.judge.walk_forward import WalkForward, refuse_look_ahead
from tickercast.library import Extra, PricesLike, open_inputs, several
from tickercast.prices.options import parse_day
from tickercast.prices.price_set import PriceSet
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry.bases import stored_bases
from tickercast.settings import Settings, TrainKeywords, split_options
from tickercast.support import parallel
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError, require
from tickercast.support.home import atomically
from tickercast.support.outputs import keep_other_file, require_not_an_input
from tickercast.support.plurals import plural

_Job = tuple[Prices, Mapping[str, Predictor], BacktestPlan]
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
    keep_forecasts: bool | None = None,
    n_jobs: int | None = None,
    **options: Unpack[TrainKeywords],
) -> Scorecard:
    """Score `models` on every `step`th day from `start` to `end`, beside the random walk.

    `horizons` are the trading days ahead to score, up to a year: 1, 5 and 20 by default.

    A family's name or a trunk function is fitted every `refit` rows, with `train`'s `features` and `options`;
    with `refit=0` a family stands for each symbol's current model. Any other name, a folder or a predictor is
    judged as it is. A file or a frame holds anyone's forecasts, which set the days and the default horizons.
    `cost` is the share of each trade that is lost, and `forecasts` a CSV file for the first model's.
    `keep_forecasts` keeps every model's for the scorecard's `forecasts`: by default, for up to 100 symbols.
    """
    models, prices, extras = several(models), several(prices), several(extras)
    plan = _checked_plan(start, end, step, horizons, cost)
    settings, reading = split_options(options)
    require(
        "cutoff", settings.cutoff, not settings.cutoff, "left out, since `start` sets where fitting stops"
    )
    refit = 0 if refit == 0 else trading_days("refit", refit, MOST_ROWS)
    require_not_an_input("forecasts", forecasts, [prices, extras, models, options.get("earnings")])

    candidates = name_candidates(models, reading)
    plan = replace(plan, unrequested=unrequested_references(candidates), with_csv=forecasts is not None)
    candidates |= {name: name for name in (*plan.unrequested, "walk")}
    if plan.with_csv and len(candidates) > 2:
        log.info("%s gets the forecasts of the first model, %s.", forecasts, next(iter(candidates)))

    symbols, series = open_inputs(prices, extras, reading)
    require_symbols(symbols)
    keeps = len(symbols) <= MOST_SYMBOLS_KEPT if keep_forecasts is None else keep_forecasts
    plan = replace(plan, keeps_forecasts=keeps)
    jobs = _Jobs(symbols, candidates, plan, series, settings, feature_names(features), refit)
    total, by_symbol = _run(jobs, forecasts, n_jobs)

    notes = [*_unscored(total, plan.horizons), *jobs.notes, *jobs.tables.notes()]
    return scorecard_of(total, by_symbol, list(candidates), plan, notes)


def _checked_plan(
    start: date | str | None, end: date | str | None, step: int, horizons: int | Sequence[int], cost: float
) -> BacktestPlan:
    """Check the options that say what to score. The plan's horizons are just those asked for, if any."""
    step = trading_days("step", step, MOST_ROWS)
    asked = sorted({trading_days("horizons", horizon) for horizon in several(horizons)})
    is_share = isinstance(cost, Real) and 0 <= cost <= HIGHEST_COST
    require("cost", cost, is_share, f"a share from 0 to {HIGHEST_COST} (0.001 is 0.1%)")
    days = parse_day("start", start), parse_day("end", end)
    first, last = (pd.Timestamp(day) if day else None for day in days)
    return BacktestPlan(first, last, step, tuple(asked), cost)


class _Jobs:
    """Prepares each symbol's backtest: its prices, a predictor for each candidate, and its plan."""

    def __init__(
        self,
        symbols: PriceSet,
        candidates: Mapping[str, Candidate],
        plan: BacktestPlan,
        extras: Sequence[ExtraSeries],
        settings: Settings,
        features: Sequence[str],
        refit: int,
    ) -> None:
        self.candidates, self.plan, self.notes = candidates, plan, dict[str, None]()
        self._symbols, self._features, self._refit = symbols, features, refit
        tables = {name: model for name, model in candidates.items() if isinstance(model, ForecastTable)}
        self.tables = TableSet(tables, symbols, plan.horizons)
        self._models = model_loader(extras)
        self.fits = {
            name: FamilyFit(model, settings, default_extras(model, extras), features)
            for name, model in candidates.items()
            if callable(model) or (refit and isinstance(model, str) and model in FAMILIES)
        }
        if features and not self.fits:
            raise TickercastError(
                "`features` are for a family that is fitted here, such as gru. A stored model finds its own."
            )
        self._bases = stored_bases() if self.fits else []

    def load(self, symbol: str) -> _Job:
        prices = with_features_filled(self._symbols.load(symbol), self._features)
        aligned, horizons = self.tables.align(prices, symbol)
        plan = replace(self.plan, horizons=horizons or tuple(HORIZONS))
        require_year("horizons", prices, plan.horizons[-1])
        predictors, every = dict[str, Predictor](), self._refit or len(prices)
        for name, model in self.candidates.items():
            if name in self.fits:
                predictors[name] = WalkForward(name, self.fits[name], every)
            elif isinstance(model, str):
                predictors[name] = self._models.load(model, prices, plan.horizons)
            else:
                predictors[name] = model if isinstance(model, CustomPredictor) else aligned[name]
            self._note(name, describe_inputs(predictors[name], prices))
        # A fit's base depends on the first origin, which all of them set.
        for name, fit in self.fits.items():
            started = fit.starting_at(prices, int(choose_origins(prices, predictors, plan)[0]), self._bases)
            predictors[name] = WalkForward(name, started, every)
            self._note(name, started.notes_on(prices))
        return prices, predictors, plan

    def _note(self, name: str, notes: Iterable[str]) -> None:
        self.notes.update(dict.fromkeys(f"{name}: {note}" for note in notes))


def _run(jobs: _Jobs, file: str | Path | None, n_jobs: int | None) -> tuple[Results, BySymbol[SymbolRows]]:
    """Backtest every symbol. Each one's totals are added up, and its forecasts saved, as they come."""
    if n_jobs is None and any(isinstance(model, CustomPredictor) for model in jobs.candidates.values()):
        n_jobs = 1  # the user's own object may keep state, or not pickle
    total, rows = Results(), dict[str, SymbolRows | TickercastError]()
    each = parallel.map_symbols(
        jobs.load, _backtest_symbol, jobs.tables.symbols, "Backtesting", _workers_for(jobs), n_jobs
    )
    with _appending(file) as append:
        for symbol, results in each:
            if isinstance(results, TickercastError):
                rows[symbol] = results
                continue
            append(results.csv)
            total.add(results)
            rows[symbol] = symbol_rows(symbol, results)
            if total.plot_series:
                jobs.plan = replace(jobs.plan, with_plot_series=False)
        by_symbol = BySymbol(rows)
    _require_scores(total, jobs.tables.names)
    return total, by_symbol


def _workers_for(jobs: _Jobs) -> parallel.Workers:
    if jobs.fits:
        return parallel.TRAINERS
    can_share = jobs.candidates.keys() - jobs.tables.names <= ON_THREADS
    is_market = len(jobs.tables.symbols) >= parallel.SYMBOLS_FOR_PROCESSES
    return parallel.THREADS if can_share and not is_market else parallel.PROCESSES


def _backtest_symbol(job: _Job) -> Results:
    """Score one symbol. The user's own predictors are first checked for look-ahead."""
    prices, predictors, plan = job
    origins = choose_origins(prices, predictors, plan)
    for predictor in predictors.values():
        if isinstance(predictor, CustomPredictor):
            refuse_look_ahead(predictor, prices, int(origins[0]))
    return backtest_symbol(prices, predictors, origins, plan)


def _require_scores(total: Results, tables: list[str]) -> None:
    if set(tables) - {name for name, _ in [*total.unseen, *total.in_sample]}:
        raise TickercastError(
            f"{' and '.join(tables)} have no day in common to be scored on. Judge them one at a time."
        )


def _unscored(total: Results, asked: Sequence[int]) -> Iterator[str]:
    """Why a horizon that was asked for has no scores."""
    for reason in total.unscored.values() if asked else ():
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
