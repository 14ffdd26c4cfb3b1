"""The result of running a recipe on one symbol."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

MODEL, BASELINE, PRODUCT, ACTUAL = "model", "baseline", "product", "actual"

Chart = Callable[[Axes], None]


@dataclass
class Curve:
    """One network's training."""

    name: str
    losses: list[float] = field(default_factory=list)
    test_losses: list[float] = field(default_factory=list)
    seconds: float = 0.0


@dataclass(frozen=True)
class Score:
    label: str
    rows: int
    figures: dict[str, float]
    """Those that apply of `mae`, `rmse`, `mape` and `accuracy`, the last two in percent."""

    @classmethod
    def of_prices(cls, label: str, predicted: "pd.Series[float]", actual: "pd.Series[float]") -> "Score":
        errors = np.abs(predicted - actual)
        figures = {
            "mae": errors.mean(),
            "rmse": np.sqrt((errors**2).mean()),
            "mape": 100 * (errors / actual).mean(),
        }
        return cls(label, len(actual), {name: float(value) for name, value in figures.items()})

    @classmethod
    def of_hits(cls, label: str, hits: "pd.Series[bool]") -> "Score":
        return cls(label, len(hits), {"accuracy": float(100 * hits.mean())})


@dataclass(frozen=True, eq=False)
class RecipeRun:
    scores: dict[str, Score]
    """`MODEL` and `BASELINE`, and whatever else the recipe compares."""
    predictions: pd.DataFrame
    """A row for each test date: `ACTUAL`, and what each forecast said."""
    curves: Sequence[Curve]
    charts: Sequence[Chart]
    notes: Sequence[str]
    details: Mapping[str, object] = field(default_factory=dict)
    """The figures in the notes and charts, as JSON data."""
