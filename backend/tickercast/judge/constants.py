"""The judge's thresholds, which the browser's judge loads too."""

from typing import TypedDict

from tickercast.spec import load_spec

_SPEC = load_spec("judge")

FORMAT: int = _SPEC["format"]
HORIZONS: list[int] = _SPEC["horizons"]
"""Those scored when nobody chooses."""
RECORD_HORIZONS: list[int] = HORIZONS + _SPEC["farHorizons"]
"""Those of a card, the ledger and the site's track record, as far as the model reaches."""
REFERENCES = ("garch", "pretrained")
"""In a backtest that has one of these, each range's loss is also given over its loss."""
BANDS: list[int] = _SPEC["bands"]
WATCHED_BANDS: list[int] = _SPEC["watchedBands"]
"""Those whose failure is a verdict. The 50% band turns on ties where prices move by whole ticks."""
BAND_LEEWAY: float = _SPEC["bandLeeway"]
"""With enough forecasts any gap is beyond luck, so a band must also miss its share by this much."""
BAND_CHANCE: float = _SPEC["bandChance"]
"""Strict, since several bands and horizons are tested, and a site watches many symbols every night."""
BIG_MOVE: float = _SPEC["bigMove"]
"""A day turned out big if it moved by this many of an ordinary day's standard deviations."""
WALK_WINDOW: int = _SPEC["walkWindow"]
SIGNIFICANCE: float = _SPEC["significance"]
MIN_ORIGINS: int = _SPEC["minOrigins"]
NEGLIGIBLE_LOSS: float = _SPEC["negligibleLoss"]
"""Rounding to 32 bits moves a loss by less, but so steadily that a t-test would call it skill."""
LEAST_CHANCE: float = _SPEC["leastChance"]
"""Keeps the log loss finite when a model ruled out what then happened."""


class HorizonComparison(TypedDict):
    """A model against a rival at one horizon, as a card stores it."""

    horizon: int
    forecasts: int
    loss: float
    rival_loss: float
    rival_cover90: float | None
    verdict: str
    p_value: float | None
