"""The result of a backtest."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tickercast.judge.constants import FORMAT
from tickercast.judge.sanity_checks import failed_checks
from tickercast.judge.scores import Json, horizon_scores, period, summarise
from tickercast.judge.symbol_backtest import BacktestPlan, PlotSeries, Results, TotalsByModel
from tickercast.judge.text import describe, warnings_of
from tickercast.judge.verdicts import TTest, holm
from tickercast.support.by_symbol import BySymbol

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BY_SYMBOL_COLUMNS = [
    "symbol",
    "model",
    "horizon",
    "forecasts",
    "vs_walk",
    "coverage_90",
    "direction_accuracy",
]
SymbolRows = list[tuple[object, ...]]
_LATER_COLUMNS = ("range_failed_band", "big_days_", "touch_")
_LAST_COLUMNS = ("range_vs_pretrained", "median_verdict", "median_p_value", "median_origins", "illusions")
_QUESTIONS = {"range": "loss", "direction": "moves", "touch": "touch_briers", "median": "errors"}
"""Those that get a verdict, each with a sum that a model has if the question applies to it."""


@dataclass(frozen=True, eq=False, repr=False)
class Scorecard:
    models: list[Json]
    """Each model's scores on the origins that none saw, as in a card, with `seconds` and `trading`."""
    in_sample: list[Json]
    """The same on the other origins, if there were any, without verdicts."""
    symbols: pd.DataFrame
    """The main scores of each symbol, model and horizon."""
    skipped: dict[str, str]
    cost: float
    plot_series: Mapping[tuple[str, int], PlotSeries]
    notes: list[str]
    """What was left unscored, and how late each extra series was used."""
    records: Mapping[str, Json]
    """A pooled model's scores over all symbols, from its card, for where there are too few periods here."""

    @property
    def warnings(self) -> list[str]:
        """The sanity checks that external forecasts failed, in words."""
        return warnings_of(self.models if self.models[0]["horizons"] else self.in_sample)

    def to_dict(self) -> Json:
        return {
            "format": FORMAT,
            "cost": self.cost,
            "models": self.models,
            "in_sample": self.in_sample,
            "by_symbol": self.symbols.astype(object).where(self.symbols.notna(), None).to_dict("records"),
            "skipped": self.skipped,
            "notes": self.notes,
        }

    def to_frame(self) -> pd.DataFrame:
        """A row per model and horizon, and a column per score. In-sample rows follow, marked."""
        rows = [
            {
                "model": card["model"],
                "in_sample": seen or card.get("in_sample", False),
                "symbols": card["symbols"],
                "seconds": card["seconds"],
            }
            | {name: part for name, part in scores.items() if part is not None}
            | (
                {"illusions": ", ".join(one["kind"] for one in card["illusions"])}
                if "illusions" in card
                else {}
            )
            for seen, cards in ((False, self.models), (True, self.in_sample))
            for card in cards
            for scores in card["horizons"]
        ]
        frame = pd.json_normalize(rows, sep="_")
        kept = [name for name in frame if name not in ("range_calibration", "odds_confusion")]
        return frame[
            sorted(kept, key=lambda name: (name in _LAST_COLUMNS, str(name).startswith(_LATER_COLUMNS)))
        ]

    def plot(self, horizon: int | None = None) -> "Figure":
        """Draw each model's forecasts and outcomes for the first symbol, coverage and confusion matrix.

        By default, at the nearest horizon that was scored.
        """
        from tickercast.judge.plot import plot_scores  # noqa: PLC0415 (matplotlib is slow)

        return plot_scores(self.models, self.in_sample, self.plot_series, horizon)

    def __repr__(self) -> str:
        return describe(self.models, self.in_sample, self.cost, self.notes, self.records)


def scorecard_of(
    total: Results,
    by_symbol: BySymbol[SymbolRows],
    names: Sequence[str],
    plan: BacktestPlan,
    notes: list[str],
) -> Scorecard:
    """Make the scorecard of the models `names`, from the totals over all symbols."""
    return Scorecard(
        models=_unseen_cards(total, names, plan.unrequested),
        in_sample=[_card(name, total, total.in_sample, {}) for name in names] if total.in_sample else [],
        symbols=pd.DataFrame([row for rows in by_symbol.values() for row in rows], columns=BY_SYMBOL_COLUMNS),
        skipped={symbol: str(error) for symbol, error in by_symbol.failures.items()},
        cost=plan.cost,
        plot_series=total.plot_series,
        notes=notes,
        records=total.records,
    )


def _unseen_cards(total: Results, names: Sequence[str], unrequested: Collection[str]) -> list[Json]:
    """Each model's card over the days that it had not seen.

    `walk` and the `unrequested` models are only references, so they don't count in Holm's correction.
    One of them that was trained on some of these days is marked, and gets no verdicts.
    """
    first_day, _ = period(total.unseen.values())
    in_sample = [
        name
        for name in unrequested
        if first_day and pd.Timestamp(first_day) <= total.cutoffs.get(name, pd.NaT)
    ]
    tests = {
        key: sums.t_tests() | {"median": sums.median_test()}
        for key, sums in total.unseen.items()
        if key[0] not in in_sample
    }
    for horizon in {horizon for _, horizon in total.unseen}:
        for question, needed in _QUESTIONS.items():
            candidates = [
                tests[key]
                for key, own in total.unseen.items()
                if key[0] not in ("walk", *unrequested) and key[1] == horizon and needed in own.sums
            ]
            for candidate, corrected in zip(
                candidates, holm([each[question] for each in candidates]), strict=True
            ):
                candidate[question] = corrected
    return [
        _card(name, total, total.unseen, tests) | ({"in_sample": True} if name in in_sample else {})
        for name in names
    ]


def _card(
    name: str, total: Results, totals: TotalsByModel, tests: Mapping[tuple[str, int], Mapping[str, TTest]]
) -> Json:
    own = {horizon: sums for (model, horizon), sums in sorted(totals.items()) if model == name}
    horizons = [horizon_scores(day, sums, tests.get((name, day), {})) for day, sums in own.items()]
    seconds = float(np.mean(total.seconds[name])) if name in total.seconds else None
    card = summarise(name, total.cutoffs.get(name), own, horizons) | {"seconds": seconds}
    if name in total.levels:
        card |= {"levels": list(total.levels[name]), "illusions": failed_checks(own, horizons)}
    return card


def symbol_rows(symbol: str, results: Results) -> SymbolRows:
    """One symbol's main scores, in the order of `BY_SYMBOL_COLUMNS`."""
    rows: SymbolRows = []
    for (model, horizon), sums in results.unseen.items():
        scores = horizon_scores(horizon, sums, {})
        ranges = (
            (scores["range"]["vs_walk"], scores["range"]["coverage"].get("90"))
            if scores["range"]
            else (None, None)
        )
        rows.append((symbol, model, horizon, scores["forecasts"], *ranges, scores["direction"]["accuracy"]))
    return rows
