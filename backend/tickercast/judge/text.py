"""Write a scorecard as tables and sentences."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from textwrap import fill

import pandas as pd
from tabulate import tabulate

from tickercast.forecasts.contract import LEVELS
from tickercast.judge.constants import BIG_MOVE, REFERENCES
from tickercast.judge.scores import Json
from tickercast.judge.sentences import verdicts_on
from tickercast.judge.touches import TOUCH_BANDS
from tickercast.support.plurals import plural

WIDTH = 100
NONE = "–"
RANGES_NOTE = "Pinball loss as a ratio: under 1 is better. The verdict is against the walk."
VALUE_AT_RISK_NOTE = (
    "How often the fall was worse than the value at risk: 5% and 1% are right. The tests are Kupiec's and "
    "Christoffersen's p-values, from the periods that don't overlap. Under 0.05, the first says that the "
    "rate is wrong, and the second that a breach changes the chance of the next."
)
DIRECTION_NOTE = "Moves beyond ±1%. In brackets: going by the past share of ups. A coin's log loss is 0.693."
TOUCHES_NOTE = (
    "How often a price was touched when given about those odds. In brackets: by a calculator that takes\n"
    "a normal walk at 20-day historical volatility. Brier score as a ratio: under 1 is better."
)
BIG_DAYS_NOTE = (
    f"Moved over {BIG_MOVE:g} times an ordinary day's volatility. In brackets: among the other days."
)

Part = str | pd.DataFrame
Cells = Callable[[Json], dict[str, str] | None]
"""From one horizon's scores to a row's cells by heading, or None for no row."""


def describe(
    models: Sequence[Json],
    in_sample: Sequence[Json],
    cost: float,
    notes: Sequence[str],
    records: Mapping[str, Json],
) -> list[Part]:
    """A scorecard's paragraphs and tables, in order. The paragraph after a table is its note."""
    parts = list(_unseen(models, cost, records)) if models[0]["horizons"] else []
    if in_sample:
        latest = max(in_sample, key=lambda card: card["cutoff"] or "")
        note = (
            f"In-sample: {_extent(in_sample)} Training for {latest['model']} saw dates up to "
            f"{latest['cutoff']}, so these flatter it and count in no verdict."
        )
        if not parts:
            note += " There is too little data after that to judge it."
        parts += [
            note,
            *(() if parts else warnings_of(in_sample)),
            *_table("In-sample", in_sample, _in_sample_cells, "In brackets: going by the past share of ups."),
        ]
    return [*filter(len, parts), *notes, "Not investment advice."]


def as_text(parts: Sequence[Part]) -> str:
    """Write the parts for a terminal."""
    text = ""
    for part in parts:
        if isinstance(part, str):
            text += "\n".join(fill(line, WIDTH) for line in part.split("\n")) + "\n\n"
        else:
            title, *_ = headings = list(part)
            sides = ["left" if heading in (title, "Model", "Verdict") else "right" for heading in headings]
            text += tabulate(part.to_numpy(), headings, colalign=sides, disable_numparse=True) + "\n"
    return text.rstrip()


def warnings_of(cards: Sequence[Json]) -> list[str]:
    return [f"{card['model']}: {one['message']}" for card in cards for one in card.get("illusions", ())]


def _unseen(models: Sequence[Json], cost: float, records: Mapping[str, Json]) -> Iterator[Part]:
    judged = [card for card in models if card["model"] != "walk"] or models
    yield _extent(models)
    yield from warnings_of(models)
    yield from _table("Ranges", models, _range_cells, "\n".join([RANGES_NOTE, *_on_own_levels(models)]))
    if any("value_at_risk" in scores for card in judged for scores in card["horizons"]):
        yield from _table("Value at risk", models, _value_at_risk_cells, VALUE_AT_RISK_NOTE)
    yield from _table("Touches", judged, _touch_cells, TOUCHES_NOTE)
    yield from _table("Medians", judged, _median_cells, "In brackets: the last price's error.")
    yield from _table(
        "Odds", judged, _odds_cells, "Down, flat or up. In brackets: going by their past shares."
    )
    yield from _table("Direction", judged, _direction_cells, DIRECTION_NOTE)
    yield from _table("Big days", judged, _big_day_cells, BIG_DAYS_NOTE)
    rule = f"Long or short by the forecast's sign from the next open, paying {cost:.2%} each way."
    yield from _table("Trading", judged, partial(_trading_cells, symbols=models[0]["symbols"]), rule)
    for card in judged:
        yield verdicts_on(card, records.get(card["model"]))


def _on_own_levels(cards: Sequence[Json]) -> Iterator[str]:
    for card in cards:
        if len(levels := card.get("levels", ())) > 1 and levels != LEVELS.tolist():
            yield f"{card['model']} gives {len(levels)} levels, and its ratios compare just those."


def _extent(cards: Sequence[Json]) -> str:
    card = cards[0]
    symbols, forecasts = (
        plural(card["symbols"], "symbol"),
        plural(card["horizons"][0]["forecasts"], "forecast"),
    )
    extent = f"{forecasts} of {symbols}, made from {card['from']} to {card['to']}."
    if "levels" in card and len(card["horizons"]) > 1:  # A table may have far fewer at some horizons.
        counts = (f"{at['forecasts']:,} at {plural(at['horizon'], 'day')}" for at in card["horizons"])
        extent += f" By horizon: {', '.join(counts)}."
    return extent


def _table(title: str, cards: Sequence[Json], cells: Cells, note: str) -> Iterator[Part]:
    """A table and its note, if any model has a row. The models stand together at each horizon."""
    found = [(scores["horizon"], card, cells(scores)) for card in cards for scores in card["horizons"]]
    rows, last = [], 0
    for horizon, card, row in sorted(found, key=lambda each: each[0]):
        if row is not None:
            model = card["model"]
            if card.get("in_sample") and cells in (
                _range_cells,
                _touch_cells,
                _median_cells,
                _direction_cells,
            ):
                row["Verdict"] = "in-sample"
            if model == "walk" and "Verdict" in row:
                row["Verdict"] = "baseline"
            rows.append({title: plural(horizon, "day") if horizon != last else "", "Model": model} | row)
            last = horizon
    if rows:
        headings = sorted(dict.fromkeys(heading for row in rows for heading in row), key=_place_of)
        yield pd.DataFrame(rows, columns=headings).fillna(NONE)
        yield note


def _place_of(heading: str) -> tuple[bool, int]:
    """Models may differ in their bands. Those stand in order, and the verdict last."""
    band = re.fullmatch(r"In (\d+)%", heading)
    return heading == "Verdict", int(band[1]) if band else 0


def _verdict(scores: Json) -> dict[str, str]:
    return {"Verdict": scores["verdict"]} if "verdict" in scores else {}


def _number(value: float | None, form: str) -> str:
    return NONE if value is None else format(value, form)


def _beside(scores: Json, name: str, baseline: str, form: str, unit: str = "") -> str:
    if scores[name] is None:
        return NONE
    return f"{scores[name]:{form}}{unit} ({scores[f'{baseline}_{name}']:{form}}{unit})"


def _range_cells(scores: Json) -> dict[str, str] | None:
    if not (ranges := scores["range"]):
        return None
    cells = {
        f"÷ {name}": _number(ranges[f"vs_{name}"], ".3f")
        for name in ("walk", *REFERENCES)
        if f"vs_{name}" in ranges
    }
    cells |= {f"In {band}%": f"{held:.1%}" for band, held in ranges["coverage"].items()}
    return cells | _verdict(ranges)


def _value_at_risk_cells(scores: Json) -> dict[str, str] | None:
    cells = {}
    for confidence, own in scores.get("value_at_risk", {}).items():
        tests = (_p_value(own.get(f"{test}_p")) for test in ("kupiec", "christoffersen"))
        cells[f"{confidence}% breached"] = f"{own['rate']:.2%} ({own['breaches']:,})"
        cells[f"{confidence}% tests"] = " / ".join(tests)
    return cells or None


def _p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else _number(value, ".3f")


def _touch_cells(scores: Json) -> dict[str, str] | None:
    if not (touch := scores.get("touch")):
        return None
    cells = {"÷ calculator": _number(touch["vs_calculator"], ".3f")}
    for near in TOUCH_BANDS:
        own, theirs = (
            _number(touch[name].get(near, {}).get("touched"), ".0%")
            for name in ("calibration", "calculator_calibration")
        )
        cells[f"Said {near}%"] = f"{own} ({theirs})"
    return cells | _verdict(touch)


def _median_cells(scores: Json) -> dict[str, str] | None:
    if not (median := scores["median"]):
        return None
    cells = {"÷ last price": _number(median["vs_last"], ".3f")}
    if median["mae"] is not None:
        form = ",.2f" if median["last_mae"] >= 1 else "#.3g"
        cells |= {name.upper(): _beside(median, name, "last", form) for name in ("mae", "rmse")}
    return cells | {"MAPE": _beside(median, "mape", "last", ".2f", "%")} | _verdict(median)


def _odds_cells(scores: Json, part: str = "odds") -> dict[str, str] | None:
    if not scores[part]:
        return None
    return {
        "Log loss": _beside(scores[part], "log_loss", "past", ".3f"),
        "Right": _beside(scores[part], "accuracy", "past", ".1%"),
    }


def _direction_cells(scores: Json) -> dict[str, str]:
    direction = scores["direction"]
    return {
        "Moves": f"{direction['moves']:,}",
        **(_odds_cells(scores, "direction") or {}),
        **_verdict(direction),
    }


def _big_day_cells(scores: Json) -> dict[str, str] | None:
    if not (big := scores.get("big_days")) or not big["called"]:
        return None
    return {
        "Called": f"{big['called']:,}",
        "Were big": f"{big['right']:.0%} ({_number(big['others_big'], '.0%')})",
    }


def _trading_cells(scores: Json, symbols: int) -> dict[str, str]:
    trading = scores["trading"]
    span = " a year" if trading["yearly"] else " in all"
    return {
        "Return": f"{trading['return']:+.1%}{span}",
        "Buy and hold": f"{trading['hold_return']:+.1%}{span}",
        "Trades": f"{trading['trades']:,.1f}{span}",
    } | ({"Symbols ahead": f"{trading['beat_hold']:.0%}"} if symbols > 1 else {})


def _in_sample_cells(scores: Json) -> dict[str, str]:
    return {"Direction right": _beside(scores["direction"], "accuracy", "past", ".1%")} | (
        _range_cells(scores) or {}
    )
