"""The result of a backtest."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tickercast.judge.illusions import illusions_in
from tickercast.judge.report import describe, illusions_named
from tickercast.judge.rules import FORMAT
from tickercast.judge.summary import Json, horizon_scores, period, summarise
from tickercast.judge.trial import Tallies, Trace, Trial
from tickercast.judge.verdicts import Evidence, holm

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
    traces: Mapping[tuple[str, int], Trace]
    notes: list[str]
    """What was left unscored, and how late each extra series was used."""
    records: Mapping[str, Json]
    """A pooled model's scores over all symbols, from its card, for where there are too few periods here."""

    @property
    def warnings(self) -> list[str]:
        """The illusions that outside forecasts show, in words."""
        return illusions_named(self.models if self.models[0]["horizons"] else self.in_sample)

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

        return plot_scores(self.models, self.in_sample, self.traces, horizon)

    def __repr__(self) -> str:
        return describe(self.models, self.in_sample, self.cost, self.notes, self.records)


def unseen_cards(total: Trial, names: Sequence[str], onlookers: Collection[str]) -> list[Json]:
    """Each model's card over the days that it had not seen.

    `walk` and the `onlookers` are yardsticks and no contenders, so they don't count in Holm's correction.

    An onlooker that was trained on some of these days is marked, and gets no verdicts.
    """
    first_day, _ = period(total.unseen.values())
    flattered = [
        name for name in onlookers if first_day and pd.Timestamp(first_day) <= total.cutoffs.get(name, pd.NaT)
    ]
    evidence = {
        key: sums.evidence() | {"median": sums.median_evidence()}
        for key, sums in total.unseen.items()
        if key[0] not in flattered
    }
    for horizon in {horizon for _, horizon in total.unseen}:
        for question, needed in _QUESTIONS.items():
            rivals = [
                evidence[key]
                for key, own in total.unseen.items()
                if key[0] not in ("walk", *onlookers) and key[1] == horizon and needed in own.sums
            ]
            for rival, corrected in zip(rivals, holm([each[question] for each in rivals]), strict=True):
                rival[question] = corrected
    return [
        _card(name, total, total.unseen, evidence) | ({"in_sample": True} if name in flattered else {})
        for name in names
    ]


def in_sample_cards(total: Trial, names: Sequence[str]) -> list[Json]:
    return [_card(name, total, total.in_sample, {}) for name in names] if total.in_sample else []


def _card(
    name: str, total: Trial, tallies: Tallies, evidence: Mapping[tuple[str, int], Mapping[str, Evidence]]
) -> Json:
    own = {horizon: sums for (model, horizon), sums in sorted(tallies.items()) if model == name}
    horizons = [horizon_scores(day, sums, evidence.get((name, day), {})) for day, sums in own.items()]
    seconds = float(np.mean(total.seconds[name])) if name in total.seconds else None
    card = summarise(name, total.cutoffs.get(name), own, horizons) | {"seconds": seconds}
    if name in total.levels:
        card |= {"levels": list(total.levels[name]), "illusions": illusions_in(own, horizons)}
    return card


def symbol_rows(symbol: str, trial: Trial) -> list[tuple[object, ...]]:
    """One symbol's main scores, in the order of `BY_SYMBOL_COLUMNS`."""
    rows: list[tuple[object, ...]] = []
    for (model, horizon), sums in trial.unseen.items():
        scores = horizon_scores(horizon, sums, {})
        ranges = (
            (scores["range"]["vs_walk"], scores["range"]["coverage"].get("90"))
            if scores["range"]
            else (None, None)
        )
        rows.append((symbol, model, horizon, scores["forecasts"], *ranges, scores["direction"]["accuracy"]))
    return rows
