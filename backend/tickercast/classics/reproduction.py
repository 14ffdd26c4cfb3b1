"""A recipe's results on one symbol or several, as a table, JSON data, words and a picture."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from tabulate import tabulate

from tickercast.classics.recipes import Classic
from tickercast.classics.run import RecipeRun
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError

HEADINGS = {"mae": "MAE", "rmse": "RMSE", "mape": "MAPE", "accuracy": "Accuracy"}
MOST_CHARTS = 6
WIDTH = 100


@dataclass(frozen=True, eq=False)
class SymbolRun(RecipeRun):
    """A run, with the rows that it was made on."""

    dates: pd.DatetimeIndex = field(kw_only=True)
    reason: str = field(kw_only=True)

    @property
    def extent(self) -> str:
        return f"{len(self.dates):,} rows from {self.dates[0].date()} to {self.dates[-1].date()}"


class Reproduction(BySymbol[SymbolRun]):
    def __init__(
        self, family: str, recipe: Classic, results: Mapping[str, SymbolRun | TickercastError]
    ) -> None:
        super().__init__(results)
        self.family, self.recipe = family, recipe

    def to_frame(self) -> pd.DataFrame:
        """A row for each symbol and forecast: the classic `model`, its `baseline`, and any others."""
        return pd.DataFrame(
            {"symbol": symbol, "forecast": name, "label": score.label, "rows": score.rows, **score.figures}
            for symbol, result in self.items()
            for name, score in result.scores.items()
        )

    def to_dict(self) -> dict[str, Any]:
        """The results as JSON data: each forecast's mean figures, and the details under `symbols`."""
        scores = self.to_frame().drop(columns=["symbol", "label", "rows"])
        means = scores.groupby("forecast", sort=False).mean()
        symbols = {
            symbol: {
                "from": str(result.dates[0].date()),
                "to": str(result.dates[-1].date()),
                "rows": len(result.dates),
                "test_rows": len(result.predictions),
                **{name: score.figures for name, score in result.scores.items()},
                **result.details,
                "training": [asdict(curve) for curve in result.curves],
                "notes": list(result.notes),
            }
            for symbol, result in self.items()
        }
        overall = {str(name): figures for name, figures in means.to_dict("index").items()}
        return {"family": self.family, **overall, "published": self.recipe.published, "symbols": symbols}

    def plot(self) -> Figure:
        """A row of charts for each of the first `MOST_CHARTS` symbols."""
        shown = list(self.items())[:MOST_CHARTS]
        figure = Figure(figsize=(14, 4.2 * len(shown)), layout="constrained")
        for (symbol, result), row in zip(
            shown, figure.subfigures(len(shown), squeeze=False).flat, strict=True
        ):
            title = f"{self.family} on {symbol}: {result.extent}"
            row.suptitle(title, x=0.005, ha="left", fontweight="bold", parse_math=False)
            widths = [2] + [1] * (len(result.charts) - 1)
            for draw, axes in zip(
                result.charts, row.subplots(1, len(widths), width_ratios=widths), strict=True
            ):
                draw(axes)
        return figure

    def __repr__(self) -> str:
        parts = [part for symbol in self for part in self._describe(symbol)]
        return "\n\n".join([*parts, fill(f"Published: {self.recipe.published}.", WIDTH)])

    def _describe(self, symbol: str) -> Iterator[str]:
        result = self[symbol]
        yield fill(f"{self.family} on {symbol}: {result.extent} ({result.reason}).", WIDTH)
        rows = [
            {"": score.label, "Rows": f"{score.rows:,}"}
            | {HEADINGS[name]: self._written(name, value) for name, value in score.figures.items()}
            for score in result.scores.values()
        ]
        alignment = ["left"] + ["right"] * (len(rows[0]) - 1)
        yield tabulate(rows, "keys", disable_numparse=True, colalign=alignment)
        yield fill(" ".join(result.notes), WIDTH)

    def _written(self, name: str, value: float) -> str:
        if name in ("mape", "accuracy"):
            return f"{value:,.2f}%"
        return f"{value:,.{self.recipe.decimals}f}" if value >= 1 else f"{value:.3g}"
