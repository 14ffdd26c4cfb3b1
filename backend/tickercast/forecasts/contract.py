"""The constants that every model shares, in both languages, such as the quantiles' levels."""

import numpy as np

from tickercast.spec import load_spec
from tickercast.support.arrays import Floats

_SPEC = load_spec("contract")

LEVELS: Floats = np.array(_SPEC["levels"])
"""Those of every `Forecast`, so that all models are scored alike. A model's own are read off at these."""
NORMAL_SCORES: Floats = np.array(_SPEC["normalScores"])
MEDIAN: int = _SPEC["levels"].index(0.5)
DEFAULT_HORIZON: int = _SPEC["defaultHorizon"]
"""The trading days that are forecast when nobody chooses. How far a model reaches is on its card."""
YEAR: int = _SPEC["year"]
YEAR_OF_EVERY_DAY: int = _SPEC["yearOfEveryDay"]
BIG_DAY: float = _SPEC["bigDay"]
"""A day is called big when its volatility is this many times an ordinary day's."""
FLAT: float = _SPEC["flat"]
MIN_ROWS: int = _SPEC["minRows"]
MISSING: float = _SPEC["missing"]
EXTRA_MAX_AGE_DAYS: int = _SPEC["extraMaxAgeDays"]
LONGEST_BREAK: int = _SPEC["longestBreak"]
"""In weekdays. A longer halt counts as this, so that it cannot push the history out of a window."""

FLAT_RETURNS: tuple[float, float] = (float(np.log1p(-FLAT)), float(np.log1p(FLAT)))
"""The log returns between which a move counts as flat."""
