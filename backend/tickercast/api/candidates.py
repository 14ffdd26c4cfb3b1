"""The models that `backtest` is given: their names, tables of forecasts, and families to fit afresh."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from tickercast.api.train import Trained
from tickercast.families import FAMILIES, Trunk, name_of
from tickercast.forecasts.extras import describe_lags
from tickercast.forecasts.feature_columns import describe_features, unused_columns
from tickercast.forecasts.forecast import Predictor
from tickercast.judge.constants import REFERENCES
from tickercast.judge.external.cells import grid_of_file, grid_of_frame
from tickercast.judge.external.predictor import PARTS, CustomPredictor
from tickercast.judge.external.table import ForecastTable, models_in
from tickercast.judge.leaks import likely_leaks
from tickercast.judge.walk_forward import GAP
from tickercast.library import several
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry import PRETRAINED, Version
from tickercast.registry.bases import Base, describe_start, fair_base
from tickercast.registry.findings import describe_unused
from tickercast.settings import Settings
from tickercast.support.errors import TickercastError

Table = str | Path | pd.DataFrame | pd.Series
Model = Table | Mapping[str, Table] | Trained | Version | Predictor | Trunk
"""A dict's keys name its tables."""
Candidate = str | ForecastTable | CustomPredictor | Trunk

TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".json", ".gz", ".zip")


def name_candidates(models: Model | Sequence[Model], reading: ReadOptions) -> dict[str, Candidate]:
    """Give each model a name of its own. A table may hold several models."""
    named: dict[str, Candidate] = {}
    given = [str(model) if isinstance(model, Trained | Version) else model for model in several(models)]
    taken = {
        "walk",
        *REFERENCES,
        *(model for model in given if isinstance(model, str) and not is_table_file(model)),
    }
    for model in given:
        if isinstance(model, str | Path) and not is_table_file(model):
            named[str(model)] = str(model)
            continue
        for name, candidate in _custom(model, reading):
            while name in named or name in taken:
                name += "+"
            named[name] = candidate
    return named


def unrequested_references(candidates: Mapping[str, Candidate]) -> frozenset[str]:
    """The models to add for comparison: `pretrained` is shown beside any table or family."""
    is_shown = any(isinstance(model, ForecastTable) or _is_family(model) for model in candidates.values())
    return frozenset([PRETRAINED] if is_shown else []).difference(candidates)


def _is_family(model: Candidate) -> bool:
    """Whether it is a symbol's own network, to be fitted or already stored, as in AAPL/gru@2."""
    if not isinstance(model, str):
        return callable(model)
    family = model.rpartition("/")[2].partition("@")[0]
    return family in FAMILIES or ("@" in model and family != PRETRAINED)


def is_table_file(model: str | Path) -> bool:
    """Whether a model is named by its file of forecasts. A plain word is never taken for a file."""
    path = Path(model).expanduser()
    try:
        is_file = path.exists() and not str(model).replace("-", "").isalnum()
        return not path.is_dir() and (is_file or path.suffix.lower() in TABLE_ENDINGS)
    except (OSError, ValueError):  # too long, or otherwise no path
        return False


def _custom(model: Any, reading: ReadOptions) -> Iterator[tuple[str, Candidate]]:
    if isinstance(model, Mapping):
        for name, table in model.items():
            yield from _tables(table, str(name), reading)
    elif isinstance(model, Table):
        yield from _tables(model, "", reading)
    elif all(hasattr(model, part) for part in PARTS):
        yield str(model.name), CustomPredictor(str(model.name), model)
    elif hasattr(model, "predict"):
        raise TickercastError(
            "A predictor needs a name, a cutoff (the last date that its fitting saw, or None) and "
            f"predict(prices, origins). {type(model).__name__} has no "
            f"{' and no '.join(part for part in PARTS if not hasattr(model, part))}."
        )
    elif callable(model):
        yield name_of(model), model
    else:
        raise _not_a_model(model)


def _tables(table: object, name: str, reading: ReadOptions) -> Iterator[tuple[str, ForecastTable]]:
    """Name the models in a table: one by the file's name, and each of several by that and its own."""
    if isinstance(table, pd.Series):
        name, table = name or str(table.name or ""), table.to_frame("prediction")
        table = table.rename_axis("date") if table.index.nlevels == 1 else table
    if isinstance(table, pd.DataFrame):
        grid = grid_of_frame(table, name or "The frame")
    elif isinstance(table, str | Path):
        grid, name = grid_of_file(Path(table).expanduser()), name or Path(table).name
    else:
        raise _not_a_model(table)
    models = models_in(grid, reading)
    for written in models:
        own = written.model if len(models) > 1 or not name else ""
        yield ":".join(filter(None, [name, own])) or "frame", written


def _not_a_model(given: object) -> TickercastError:
    return TickercastError(
        "`models` must be names, folders, files or frames of forecasts, predictors or trunk functions. "
        f"Received: {type(given).__name__}."
    )


@dataclass(frozen=True)
class FamilyFit:
    """Fits a family on the rows before a block of origins, and gives that block's predictor."""

    family: str | Trunk
    settings: Settings
    extras: Sequence[ExtraSeries]
    features: Sequence[str]
    base: Base | None = None

    def __call__(self, prices: Prices) -> Predictor:
        from tickercast.training.fitting import fit  # noqa: PLC0415 (TensorFlow)

        return fit(self.family, prices, self.settings, self.extras, self.features, self.base)

    def starting_at(self, prices: Prices, origin: int, bases: Sequence[Base]) -> "FamilyFit":
        """Choose the base model once, at the first origin, so that every fit in a backtest has the same."""
        return replace(self, base=fair_base(bases, prices.dates[max(origin - GAP, 0)]))

    def notes_on(self, prices: Prices) -> Iterator[str]:
        yield "It is fitted afresh, so a stored model's card may differ. To judge that, set `refit` to 0."
        yield describe_start(self.base.name if self.base else None)
        yield from describe_lags(prices, self.extras)
        yield from describe_features(self.features)
        yield from describe_unused(unused_columns(prices, self.features))
        yield from (f"For {prices.symbol}, {leak}" for leak in likely_leaks(prices, self.features).values())
