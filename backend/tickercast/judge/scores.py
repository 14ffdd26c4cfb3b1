"""Turn totals into scores, in the JSON shape that cards store and the browser's judge returns."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from tickercast.judge.constants import FORMAT, REFERENCES
from tickercast.judge.totals import Totals
from tickercast.judge.touches import touch_scores
from tickercast.judge.value_at_risk import LEVELS_AT_RISK, breach_tests
from tickercast.judge.verdicts import TTest, band_failure
from tickercast.prices.calendars import iso_date

Json = dict[str, Any]


def summarise(
    model: str, cutoff: pd.Timestamp | None, by_horizon: Mapping[int, Totals], horizons: list[Json]
) -> Json:
    first, last = period(by_horizon.values())
    return {
        "format": FORMAT,
        "model": model,
        "cutoff": None if cutoff is None else f"{cutoff:%Y-%m-%d}",
        "symbols": max((int(totals.sums.get("symbols", 0)) for totals in by_horizon.values()), default=0),
        "from": first,
        "to": last,
        "horizons": horizons,
    }


def period(all_totals: Iterable[Totals]) -> tuple[str | None, str | None]:
    """The first and the last origin that were scored."""
    days = [int(day) for totals in all_totals if len(totals.days) for day in totals.days[[0, -1]]]
    if not days:
        return None, None
    return iso_date(min(days)), iso_date(max(days))


def horizon_scores(horizon: int, totals: Totals, tests: Mapping[str, TTest]) -> Json:
    """One horizon's scores. `totals` holds at least one forecast.

    A classifier has no `range` and no `median`, a point no `range`, and a point or an interval no `odds`.
    """
    sums: Json = {name: np.asarray(value).tolist() for name, value in totals.sums.items()}
    moves = sums["moves"]
    per_move = {
        "accuracy": sums["side_hits"],
        "past_accuracy": sums["past_side_hits"],
        "log_loss": sums.get("side_loss"),
        "past_log_loss": sums.get("past_side_loss"),
    }
    return {
        "horizon": horizon,
        "forecasts": sums["forecasts"],
        "range": _range(sums, tests.get("range")) if "loss" in sums else None,
        "median": _median(sums, tests.get("median")) if "errors" in sums else None,
        "odds": _odds(sums) if "confusion" in sums else None,
        "direction": {
            "moves": moves,
            **{
                name: total / moves if moves and total is not None else None
                for name, total in per_move.items()
            },
            **(tests["direction"].to_dict() if tests else {}),
        },
        **({"big_days": _big_days(sums)} if "big_days" in sums else {}),
        **({"trading": _trading(sums)} if "years" in sums else {}),
        **({"touch": _touch(sums, tests.get("touch"))} if "touch_briers" in sums else {}),
        **({"value_at_risk": risk} if (risk := _value_at_risk(totals, bool(tests))) else {}),
    }


def main_scores(totals: Totals) -> tuple[int, float | None, float | None, float | None]:
    """The forecasts, the loss over the walk's, the 90% band's coverage, and the accuracy on direction."""
    sums: Json = totals.sums
    coverage = float(sums["held_90"] / sums["forecasts"]) if "held_90" in sums else None
    accuracy = float(sums["side_hits"] / sums["moves"]) if sums["moves"] else None
    return sums["forecasts"], _ratio(sums, "vs_walk"), coverage, accuracy


def worst_failure(card: Json) -> Json | None:
    """The scores of the horizon whose band failed by most, too narrow before too wide. None if all held."""

    def severity(scores: Json) -> tuple[bool, float]:
        band = scores["range"]["failed_band"]
        gap = band / 100 - scores["range"]["coverage"][str(band)]
        return gap > 0, abs(gap)

    failed = [scores for scores in card["horizons"] if (scores["range"] or {}).get("failed_band")]
    return max(failed, key=severity, default=None)


def _range(sums: Json, test: TTest | None) -> Json:
    """Score the ranges. A band that fails decides the verdict, whatever the loss says."""
    count = sums["forecasts"]
    scores: Json = {
        "loss": sums["loss"] / count,
        "walk_loss": sums["walk_loss"] / count,
        "vs_walk": _ratio(sums, "vs_walk"),
        **{f"vs_{name}": _ratio(sums, f"vs_{name}") for name in REFERENCES if f"vs_{name}" in sums},
        "coverage": {
            name.removeprefix("held_"): held / count
            for name, held in sums.items()
            if name.startswith("held_")
        },
        "calibration": [under / count for under in sums["under"]],
    }
    if test is None:
        return scores
    scores |= test.to_dict() | {"failed_band": None}
    if failure := band_failure(scores["coverage"], test.origins):
        scores |= {"verdict": failure.fault, "failed_band": failure.band}
    return scores


def _odds(sums: Json) -> Json:
    count, confusion = sums["forecasts"], np.array(sums["confusion"], dtype=int)
    return {
        "log_loss": sums["log_loss"] / count,
        "past_log_loss": sums["past_log_loss"] / count,
        "accuracy": int(confusion.trace()) / count,
        "past_accuracy": sums["past_hits"] / count,
        "confusion": confusion.tolist(),
    }


def _touch(sums: Json, test: TTest | None) -> Json:
    return touch_scores(sums) | (test.to_dict() if test else {})


def _value_at_risk(totals: Totals, is_tested: bool) -> Json:
    """Count the breaches at each confidence, and test those whose periods don't overlap."""
    scores = {}
    for confidence, level in LEVELS_AT_RISK.items():
        if (name := f"breaches_{confidence}") in totals.dated:
            breaches = int(totals.dated[name][0].sum())
            scores[confidence] = {"breaches": breaches, "rate": breaches / totals.sums["forecasts"]}
            if is_tested:
                dated = totals.non_overlapping
                scores[confidence] |= breach_tests(dated["forecasts"], dated[name], level)
    return scores


def _big_days(sums: Json) -> Json:
    called, right, others_big = sums["big_days"]
    others = sums["forecasts"] - called
    return {
        "called": int(called),
        "right": right / called if called else None,
        "others_big": others_big / others if others else None,
    }


def _median(sums: Json, test: TTest | None) -> Json:
    """Score the median. MAE and RMSE are in money, so they are given only for a single symbol."""
    scores: Json = {"vs_last": _ratio(sums, "vs_last")}
    for prefix in ("", "last_"):
        absolute, squared, relative = (total / sums["forecasts"] for total in sums[f"{prefix}errors"])
        scores[f"{prefix}mae"] = absolute if sums["symbols"] == 1 else None
        scores[f"{prefix}rmse"] = squared**0.5 if sums["symbols"] == 1 else None
        scores[f"{prefix}mape"] = 100 * relative
    return scores | (test.to_dict() if test else {})


def _trading(sums: Json) -> Json:
    """Score the trading rule by the typical symbol's compound return: yearly, or in all if under a year."""
    years = max(sums["years"], sums["symbols"])
    return {
        "return": float(np.expm1(sums["growth"] / years)),
        "hold_return": float(np.expm1(sums["hold_growth"] / years)),
        "trades": sums["trades"] / years,
        "yearly": years == sums["years"],
        "beat_hold": sums["beat_hold"] / sums["symbols"],
    }


def _ratio(sums: Json, name: str) -> float | None:
    return float(np.exp(sums[name][0] / sums[name][1])) if name in sums else None
