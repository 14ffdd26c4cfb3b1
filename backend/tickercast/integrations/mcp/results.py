"""Turn an answer into a tool's result: a few rows, with its notes and the model's track record."""

import json
from collections.abc import Sequence
from datetime import date
from typing import Annotated, Any

import pandas as pd
from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel

from tickercast import registry
from tickercast.judge.scorecard import Scorecard
from tickercast.judge.sentences import DIRECTION_WORDS, verdicts_on
from tickercast.prices.calendars import describe_age
from tickercast.support.plurals import plural
from tickercast.support.tables import as_json

MOST_ROWS = 60
"""An assistant reads the whole result, and many refuse a long one."""
_SCORES = (
    "^(model|in_sample|symbols|horizon|forecasts|illusions|range_vs_walk|range_coverage_.*|.*_verdict"
    "|median_vs_last|direction_(past_)?accuracy|touch_vs_calculator|value_at_risk_.*_(rate|p))$"
)


class Answer(BaseModel):
    rows: list[dict[str, Any]]
    crashes: list[dict[str, Any]] = []
    notes: list[str]
    record: str


ToolResult = Annotated[CallToolResult, Answer]


def answer_of(
    made: Any,
    rows: pd.DataFrame,
    model: str,
    caveats: Sequence[str] = (),
    crashes: pd.DataFrame | None = None,
) -> CallToolResult:
    """The result for these `rows` of what a public function `made`."""
    origin = rows["origin"].min().date()
    notes = [f"The last price is from {origin} ({describe_age(origin, date.today())}).", *made.notes]
    notes += [f"Skipped {symbol}. {error}" for symbol, error in getattr(made, "failures", {}).items()]
    days = rows["horizon"].max() if "horizon" in rows else (rows["expiry"].max().date() - origin).days * 5 / 7
    extra = {} if crashes is None else {"crashes": _records_of(crashes)}
    return _result_of(rows, [*notes, *caveats], _record_of(model, days), **extra)


def scores_of(card: Scorecard) -> CallToolResult:
    """The result for a backtest, whose record is its verdicts."""
    skipped = [f"Skipped {symbol}. {reason}" for symbol, reason in card.skipped.items()]
    notes = [*card.warnings, *card.notes, *skipped]
    if card.in_sample:
        notes.append("Rows that are in_sample are of days that a model was trained on, so they flatter it.")
    verdicts = [
        f"From {one['from']} to {one['to']}, {verdicts_on(one, card.records.get(one['model']))}"
        for one in card.models
        if one["horizons"] and one["model"] != "walk"
    ]
    return _result_of(card.to_frame().filter(regex=_SCORES), notes, " ".join(verdicts))


def _result_of(rows: pd.DataFrame, notes: list[str], record: str, **extra: object) -> CallToolResult:
    if len(rows) > MOST_ROWS:
        notes = [f"Only the first {MOST_ROWS} of {len(rows):,} rows are given.", *notes]
    notes = [note.replace("\n", " ") for note in notes]
    answer = {"rows": _records_of(rows[:MOST_ROWS]), **extra, "notes": notes, "record": record}
    # Left to itself, the SDK indents the text, which doubles its length.
    text = json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=answer)


def _records_of(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows of the command's JSON, without their empty cells and needless digits."""
    rows = json.loads(as_json(frame), parse_float=lambda text: float(f"{float(text):.9g}"))
    return [{name: cell for name, cell in row.items() if cell not in (None, "")} for row in rows]


def _record_of(model: str, days: float) -> str:
    """How the model did on prices that it never saw, at the scored horizon that is nearest to `days`."""
    card: Any = registry.pretrained().card["scorecard"] if model == registry.PRETRAINED else None
    if not card:
        return f"For the record of {model}, call the backtest tool."
    scores = min(card["horizons"], key=lambda own: abs(own["horizon"] - days))
    touches = scores["touch"]["calibration"]["10"]
    return (
        f"On {card['symbols']} symbols from {card['from']} to {card['to']}, "
        f"{plural(scores['horizon'], 'trading day')} ahead, the 80% range held "
        f"{scores['range']['coverage']['80']:.0%} of the time, and prices fell below the 1% quantile "
        f"{scores['range']['calibration'][0]:.1%} of the time. Touches that were given {touches['said']:.0%} "
        f"came {touches['touched']:.0%} of the time. "
        f"On direction, {DIRECTION_WORDS[scores['direction']['verdict']]}."
    )
