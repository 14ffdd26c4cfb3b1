"""The last layer of a family that is built on the pretrained model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from tickercast.families import HORIZON
from tickercast.forecasts.contract import MEDIAN
from tickercast.networks.outputs import Quantiles


class CorrectedQuantiles(Quantiles):
    """The base's outputs and a correction (batch, HORIZON, 2) -> the same outputs, corrected.

    Each near day gets a drift and a factor on its sigma. The base keeps the shape, the earnings and the far
    days, so a correction of zero gives its own forecast.
    """

    def __init__(self, horizons: Sequence[int], **layer: Any) -> None:
        super().__init__(**layer)
        self.horizons = tuple(horizons)
        self.trust = self.add_weight((2,), initializer="ones", trainable=False, name="trust")
        """The shares of the drift and of the sigma's correction that held-out rows bore out."""

    def call(self, base: dict[str, tf.Tensor], correction: tf.Tensor) -> dict[str, tf.Tensor]:  # type: ignore[override]
        before, quantiles = base["spreads"], base["quantiles"]
        drifts, near = self._corrected(before[:, :HORIZON], correction * self.trust)
        after = tf.concat([near, before[:, HORIZON:]], axis=1)
        so_far = (np.arange(before.shape[1])[:, None] < self.horizons).astype(np.float32)
        old, new = (tf.matmul(tf.square(daily / before[:, :1]), so_far) for daily in (before, after))
        medians = quantiles[:, :, MEDIAN : MEDIAN + 1]
        shifts = tf.matmul(drifts, so_far[:HORIZON])[:, :, None]
        corrected = medians + shifts + (quantiles - medians) * tf.sqrt(new / old)[:, :, None]
        return {"quantiles": corrected, "spreads": after, "surges": tf.identity(base["surges"])}
