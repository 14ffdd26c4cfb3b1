"""Find splits in cleaned prices: a step in the quoted close that the adjusted close doesn't take.

The twin of web/src/prices/quotedSplits.ts.
"""

import numpy as np

from tickercast.spec import load_spec
from tickercast.support.arrays import Floats

_LARGEST_DIVIDEND: float = load_spec("dividends")["gap"]["largest"]


def without_splits(close: Floats, adjusted: Floats) -> Floats:
    """The quoted closes for a share as it is on the last row. Dividends still show as drops."""
    steps = np.diff(np.log(adjusted / close), prepend=np.nan)
    splits = np.where(np.abs(steps) >= _LARGEST_DIVIDEND, steps, 0).cumsum()
    closes: Floats = close * np.exp(splits - splits[-1])
    return closes
