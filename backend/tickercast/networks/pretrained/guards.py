"""The first and last layers, with fixed rules for cases that are too rare to learn."""

import numpy as np
import tensorflow as tf

from tickercast.forecasts.contract import MEDIAN, MISSING
from tickercast.forecasts.windows import CLOSE, HIGH, OWN_CHANNELS
from tickercast.networks.layer import fading
from tickercast.networks.pretrained.days import DAYS_AHEAD, HORIZONS, YEAR, known_of, share
from tickercast.networks.pretrained.fan import Fan
from tickercast.networks.pretrained.history import History

INVERSE_CHANCE, INVERSE_SIGMA = (0.5, 0.7), (0.0055, 0.007)
"""Where each mark of an inverse fund starts to count, and where it counts in full: the network's own reading
of its traits, and a stock index's daily volatility. Short Treasuries can show the first, and long ones the
second."""
MOST_INVERSE_UNMARKED = 0.1
"""Without both marks. It lowers the upward drift, and cannot turn it."""
CALMEST_COMPANY = (0.006, 0.008)
"""The long-run daily volatility that it takes to have earnings to guess."""
FALLS_FROM, LARGE_FALLS = 0.1, (0.05, 0.12)
"""A day's fall is summed beyond the first. One of 14% starts to count, and 20% counts in full."""
FALL_DAYS, FALL_HALF_LIFE = 20, 2.5
MARGIN_AFTER_FALL = np.interp(DAYS_AHEAD, (1, 2, 5, 20), (0.5, 1, 1, 0)).astype(np.float32)
"""A share of each day's variance. Large falls bunch in crises, of which any fit has seen few."""


class GuardedHistory(History):
    """`History`, which reads no open, high or low if the last bar has no range, as a typed close has not.

    The earlier bars' calm ranges would outvote that day's move.
    """

    def recent(self, bars: tf.Tensor) -> tf.Tensor:
        _, has_range = known_of(bars[:, HIGH : HIGH + 1, -1:])
        kept = tf.maximum(has_range, (np.arange(OWN_CHANNELS)[:, None] >= CLOSE).astype(np.float32))
        return super().recent(bars) * kept + MISSING * (1 - kept)


class GuardedFan(Fan):
    """`Fan`, with no inverse drift for bonds, no guess near a known date, and wider ranges after a fall.

    Training sees none of these rules.
    """

    def call(  # type: ignore[override]
        self,
        state: tf.Tensor,
        variances: tuple[tf.Tensor, tf.Tensor, tf.Tensor],
        history: dict[str, tf.Tensor],
        bars: tf.Tensor,
        first_days: tf.Tensor,
        quiet: tf.Tensor,
        training: bool = False,
    ) -> dict[str, tf.Tensor]:
        if training:
            return super().call(state, variances, history, training)
        ordinary, known, guessed = variances
        # On the known days themselves, past quarters still tell how large the move may be.
        is_known = share((first_days[:, 1:] + first_days[:, :-1]) * YEAR)
        guessed *= tf.maximum(1 - quiet, is_known)
        sigma = tf.sqrt(history["long_run"])
        marks = _ramp(self.inverse(history["habits"]), *INVERSE_CHANCE) * _ramp(sigma, *INVERSE_SIGMA)
        most_inverse = tf.maximum(marks, MOST_INVERSE_UNMARKED)
        outputs = super().call(state, (ordinary, known, guessed), history, most_inverse=most_inverse)

        may_stand_out = tf.maximum(_ramp(sigma, *CALMEST_COMPANY), is_known)
        margins = ordinary * _after_fall(bars) * MARGIN_AFTER_FALL
        daily, so_far = ordinary + known + guessed, (DAYS_AHEAD[:, None] <= HORIZONS).astype(np.float32)
        widening = tf.sqrt(1 + tf.matmul(margins, so_far) / tf.matmul(daily, so_far))
        medians = outputs["quantiles"][:, :, MEDIAN : MEDIAN + 1]
        return {
            "quantiles": medians + (outputs["quantiles"] - medians) * tf.expand_dims(widening, 2),
            "spreads": tf.sqrt(daily + margins),
            "surges": 1 + (outputs["surges"] - 1) * may_stand_out,
        }


def _after_fall(bars: tf.Tensor) -> tf.Tensor:
    """(batch, 1): one in the days after a large fall."""
    returns, _ = known_of(bars[:, CLOSE, -FALL_DAYS:])
    falls = tf.matmul(tf.nn.relu(-FALLS_FROM - returns), fading(FALL_DAYS, [FALL_HALF_LIFE]))
    return _ramp(falls, *LARGE_FALLS)


def _ramp(values: tf.Tensor, start: float, end: float) -> tf.Tensor:
    """Zero up to `start`, one from `end` on, and a straight line between."""
    return share((values - start) / (end - start))
