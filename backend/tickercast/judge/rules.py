"""The judge's thresholds, which the browser's judge loads too."""

from tickercast.spec import load_spec

_SPEC = load_spec("judge")

FORMAT: int = _SPEC["format"]
HORIZONS: list[int] = _SPEC["horizons"]
BANDS: list[int] = _SPEC["bands"]
WALK_WINDOW: int = _SPEC["walkWindow"]
SIGNIFICANCE: float = _SPEC["significance"]
MIN_ORIGINS: int = _SPEC["minOrigins"]
NEGLIGIBLE_LOSS: float = _SPEC["negligibleLoss"]
"""Rounding to 32 bits moves a loss by less, but so steadily that a t-test would call it skill."""
LEAST_CHANCE: float = _SPEC["leastChance"]
"""Keeps the log loss finite when a model ruled out what then happened."""
