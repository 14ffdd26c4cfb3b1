"""The numbers that every model, in either language, agrees on."""

import numpy as np

from tickercast.spec import load_spec
from tickercast.support.arrays import Floats

_SPEC = load_spec("contract")

LEVELS: Floats = np.array(_SPEC["levels"])
NORMAL_SCORES: Floats = np.array(_SPEC["normalScores"])
MEDIAN: int = _SPEC["levels"].index(0.5)
HORIZON: int = _SPEC["horizon"]
FLAT: float = _SPEC["flat"]
MIN_ROWS: int = _SPEC["minRows"]
MISSING: float = _SPEC["missing"]
EXTRA_MAX_AGE_DAYS: int = _SPEC["extraMaxAgeDays"]
LONGEST_BREAK: int = _SPEC["longestBreak"]
"""In weekdays. A longer halt counts as this, so that it cannot push the history out of a window."""

FLAT_RETURNS: tuple[float, float] = (float(np.log1p(-FLAT)), float(np.log1p(FLAT)))
"""The log returns between which a move counts as flat."""
