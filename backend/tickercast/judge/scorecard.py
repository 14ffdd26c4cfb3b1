"""The result of a backtest."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tickercast.judge.constants import FORMAT
from tickercast.judge.forecast_frame import KeptForecast, forecast_frame
from tickercast.judge.sanity_checks import failed_checks
from tickercast.judge.scores import Json, horizon_scores, main_scores, period, summarise
from tickercast.judge.symbol_backtest import BacktestPlan, PlotSeries, Results, TotalsByModel
from tickercast.judge.text import as_text, describe, warnings_of
from tickercast.judge.verdicts import TTest, holm
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError
from tickercast.support.notebook import as_html
from tickercast.support.plurals import plural

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SYMBOLS_KEPT = 100
"""By default. Each takes about a megabyte for five years, so a whole market would fill the memory."""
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
_Tests = dict[tuple[str, int], dict[str, TTest]]
"""By model and horizon, and then by question."""
_ADDED_COLUMNS = (
    ("value_at_risk_",),
    ("range_vs_pretrained", "median_verdict", "median_p_value", "median_origins", "illusions"),
    ("range_failed_band", "big_days_", "touch_"),
)
"""How the names of added columns start, newest first. They go last, so that older ones keep their places."""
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
    kept: Sequence[KeptForecast] = ()

    @cached_property
    def forecasts(self) -> pd.DataFrame:
        """Every model's forecasts, in `forecast`'s columns and then `model`, `actual` and `in_sample`."""
        if not self.kept:
            raise TickercastError(
                f"A backtest keeps its forecasts for up to {MOST_SYMBOLS_KEPT} symbols. For more, give it "
                "`keep_forecasts=True`, or save them to a file with `forecasts`."
            )
        return forecast_frame(self.kept)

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
        return frame[sorted(kept, key=lambda name: [str(name).startswith(added) for added in _ADDED_COLUMNS])]

    def plot(self, horizon: int | None = None) -> "Figure":
        """Draw each model's forecasts and outcomes for the first symbol, coverage and confusion matrix.

        By default, at the nearest horizon that was scored.
        """
        from tickercast.judge.plot import plot_scores  # noqa: PLC0415 (matplotlib is slow)

        return plot_scores(self.models, self.in_sample, self.plot_series, horizon)

    def __repr__(self) -> str:
        return as_text(self._parts())

    def _repr_html_(self) -> str:
        return as_html(self._parts(), most_rows=None)

    def _parts(self) -> list[str | pd.DataFrame]:
        return describe(self.models, self.in_sample, self.cost, self.notes, self.records)


def scorecard_of(
    total: Results,
    by_symbol: BySymbol[SymbolRows],
    names: Sequence[str],
    plan: BacktestPlan,
    notes: list[str],
) -> Scorecard:
    """Make the scorecard of the models `names`, from the totals over all symbols.

    An unrequested model that was trained on some of these days is marked, and gets no verdicts.
    """
    first_day, _ = period(total.unseen.values())
    in_sample = [
        name
        for name in plan.unrequested
        if first_day and pd.Timestamp(first_day) <= total.cutoffs.get(name, pd.NaT)
    ]
    alone = _tests(total, in_sample)
    tests = _corrected(alone, total, {"walk", *plan.unrequested})
    cards = [
        _card(name, total, total.unseen, tests) | ({"in_sample": True} if name in in_sample else {})
        for name in names
    ]
    return Scorecard(
        models=cards,
        in_sample=[_card(name, total, total.in_sample, {}) for name in names] if total.in_sample else [],
        symbols=pd.DataFrame([row for rows in by_symbol.values() for row in rows], columns=BY_SYMBOL_COLUMNS),
        skipped={symbol: str(error) for symbol, error in by_symbol.failures.items()},
        cost=plan.cost,
        plot_series=total.plot_series,
        notes=[*_changed_verdicts(cards, alone), *notes],
        records=total.records,
        kept=total.kept,
    )


def _tests(total: Results, in_sample: Collection[str]) -> _Tests:
    """Each model's tests at each horizon, as if it were judged alone."""
    return {
        key: sums.t_tests() | ({"median": sums.median_test()} if "errors" in sums.sums else {})
        for key, sums in total.unseen.items()
        if key[0] not in in_sample
    }


def _corrected(alone: _Tests, total: Results, references: Collection[str]) -> _Tests:
    """Apply Holm's correction across the models, of which the `references` don't count."""
    tests = {key: dict(own) for key, own in alone.items()}
    for horizon in {horizon for _, horizon in tests}:
        for question, needed in _QUESTIONS.items():
            keys = [
                key
                for key in tests
                if key[0] not in references and key[1] == horizon and needed in total.unseen[key].sums
            ]
            for key, corrected in zip(keys, holm([alone[key][question] for key in keys]), strict=True):
                tests[key][question] = corrected
    return tests


def _changed_verdicts(cards: Sequence[Json], alone: _Tests) -> Iterator[str]:
    """Explain each verdict that the correction took away, since the model's own card still shows it."""
    for card, question in product(cards, _QUESTIONS):
        for scores in card["horizons"]:
            own = alone.get((card["model"], scores["horizon"]), {}).get(question)
            now = scores.get(question) or {}
            if own and own.verdict != now.get("verdict") == "no different":
                yield (
                    f"{card['model']}: Judged alone, as on a model's card, its {question} verdict at "
                    f'{plural(scores["horizon"], "day")} is "{own.verdict}" (p = {own.p_value:.2g}). Here '
                    f'it is "no different" (p = {now["p_value"]:.2g}), since one of several models may stand '
                    "out by luck (Holm's correction)."
                )


def _card(name: str, total: Results, totals: TotalsByModel, tests: _Tests) -> Json:
    own = {horizon: sums for (model, horizon), sums in sorted(totals.items()) if model == name}
    horizons = [horizon_scores(day, sums, tests.get((name, day), {})) for day, sums in own.items()]
    seconds = float(np.mean(total.seconds[name])) if name in total.seconds else None
    card = summarise(name, total.cutoffs.get(name), own, horizons) | {"seconds": seconds}
    if name in total.levels:
        card |= {"levels": list(total.levels[name]), "illusions": failed_checks(own, horizons)}
    return card


def symbol_rows(symbol: str, results: Results) -> SymbolRows:
    """One symbol's main scores, in the order of `BY_SYMBOL_COLUMNS`."""
    return [(symbol, *key, *main_scores(totals)) for key, totals in results.unseen.items()]
