"""card.json: what a model takes and gives, how it was made, and how it has scored."""

from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict, cast

import msgspec

from tickercast.forecasts.signature import BARS, WEEKDAYS, Signature
from tickercast.judge.constants import HorizonComparison
from tickercast.registry.contrast import Contrast
from tickercast.support import stored
from tickercast.support.errors import TickercastError

FORMAT = 2
FILE = "card.json"

_FORMAT_1_LEVELS = [0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.975, 0.99]


class Vectors(TypedDict):
    file: str
    input_shape: list[int]
    output_shape: list[int]
    tolerance: float


class _Facts(TypedDict):
    """The keys of every format."""

    format: int
    family: str
    window: int
    holidays: bool
    extras: list[str]
    cutoff: str | None
    seconds: float
    seed: int
    settings: dict[str, Any]
    history: dict[str, list[float]]
    scorecard: dict[str, Any] | None
    symbols: NotRequired[list[str]]
    trained_at: NotRequired[str]
    parameters: NotRequired[int]
    layers: NotRequired[list[dict[str, Any]]]
    continued: NotRequired[bool]
    command: NotRequired[str]
    test_vectors: NotRequired[Vectors]


class Evidence(TypedDict):
    """How one part of a family's correction did on rows that it was not fitted on."""

    part: str
    gain: float
    """As a share of the loss."""
    z_score: float
    kept: float


class Card(_Facts, Signature):
    lags: list[Literal[0, 1]] | None
    """The days by which training delayed each extra series. Format 1 didn't say."""
    features: NotRequired[list[str]]
    """Columns of the symbol's own prices, whose channels follow those of `extras`."""
    unused_columns: NotRequired[list[str]]
    leaks: NotRequired[dict[str, str]]
    """The features that gave the future away, each with the evidence."""
    base: NotRequired[str | None]
    """The pretrained version that a family corrects. None is the volatility filter."""
    against_pretrained: NotRequired[list[HorizonComparison]]
    pretrained_saw_them: NotRequired[bool]
    """Whether that comparison had to use days from before the pretrained model's cutoff."""
    unshrunk: NotRequired[list[HorizonComparison]]
    """The same comparison for the network alone, with the whole of its correction."""
    evidence: NotRequired[list[Evidence]]
    contrast: NotRequired[Contrast | None]
    against_no_features: NotRequired[list[HorizonComparison]]


class _CardHeader(msgspec.Struct):
    format: int
    output: Literal["quantiles", "odds"] = "quantiles"


class _Ranges(TypedDict):
    vs_walk: float | None
    coverage: dict[Literal["50", "80", "90"], float]
    verdict: str


class _Scores(TypedDict):
    horizon: int
    forecasts: int
    range: _Ranges | None
    direction: dict[str, float | str | None]


class _Scorecard(TypedDict):
    """The parts that are read back from a card's scorecard. The judge's others pass through as they are."""

    symbols: int
    horizons: list[_Scores]


def read_card(folder: Path) -> Card:
    """The card in a model's folder, in today's form whichever format it was written in."""
    try:
        return parse_card((folder / FILE).read_bytes(), f"The model in {folder}")
    except (OSError, ValueError) as error:
        raise TickercastError(f"The model in {folder} has no readable {FILE}. Train it again.") from error


def parse_card(content: bytes, where: str) -> Card:
    """Damage raises `ValueError`."""
    header = stored.decode(content, _CardHeader, FORMAT, where)
    if header.format == 1:
        card = _from_format_1(stored.decode_part(content, _Facts), header.output)
    else:
        card = stored.decode_part(content, Card)
    _check(card)
    return card


def _from_format_1(facts: _Facts, output: str) -> Card:
    """Fill in what a card of format 1 left unsaid.

    Those models took one window of bars, and gave 20 days of quantiles or the next day's odds.
    """
    days, width = (1, 3) if output == "odds" else (20, len(_FORMAT_1_LEVELS))
    added = {
        "format": FORMAT,
        "inputs": {WEEKDAYS if facts["holidays"] else BARS: [5 + 2 * len(facts["extras"]), facts["window"]]},
        "outputs": {output: [days, width]},
        "output": output,
        "horizons": list(range(1, days + 1)),
        "levels": _FORMAT_1_LEVELS,
        "lags": None,
    }
    return cast(Card, {**facts, **added})


def _check(card: Card) -> None:
    horizons, levels = card["horizons"], card["levels"]
    shape = [len(horizons), 3 if card["output"] == "odds" else len(levels)]
    if not (horizons and len(levels) > 1 and _rises([0, *horizons]) and _rises([0, *levels, 1])):
        raise ValueError("its horizons or levels don't rise")
    if card["outputs"].get(card["output"]) != shape:
        raise ValueError("its output doesn't match its horizons and levels")
    if any(card["outputs"].get(daily, horizons)[-1:] < horizons[-1:] for daily in ("spreads", "surges")):
        raise ValueError("its daily outputs stop before its last horizon")
    msgspec.convert(card["scorecard"], _Scorecard | None)
    if card["lags"] is not None and len(card["lags"]) != len(card["extras"]):
        raise ValueError("its lags don't match its extra series")
    if card["cutoff"] is not None:
        date.fromisoformat(card["cutoff"])


def _rises(values: list[Any]) -> bool:
    return all(low < high for low, high in pairwise(values))
