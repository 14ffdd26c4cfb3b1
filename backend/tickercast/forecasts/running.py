"""Run a model's graph on a symbol's prices, whichever runtime holds the graph."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from tickercast.forecasts.contract import LEVELS, NORMAL_SCORES
from tickercast.forecasts.extras import require_current
from tickercast.forecasts.feature_columns import feature_series, require_current_features
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.inputs import ModelInputs
from tickercast.forecasts.signature import Signature
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.support.arrays import Floats, Ints

BATCH = 180
"""Origins at a time: whole batches for LiteRT, and under the 4 MB at which NumPy asks for huge pages."""


@dataclass(frozen=True)
class Graph:
    run: Callable[..., Sequence[Floats]]
    """Takes the signature's inputs and gives its outputs, each in their order and batch first."""
    signature: Signature

    def forecast(
        self,
        name: str,
        prices: Prices,
        origins: Ints,
        extras: Sequence[ExtraSeries] = (),
        features: Sequence[str] = (),
    ) -> Forecast:
        shapes = self.signature["outputs"]
        outputs = {output: np.empty((len(origins), *shapes[output]), np.float32) for output in shapes}
        if len(origins):
            known = prices.head(origins[-1] + 1)
            require_current(known, extras)
            require_current_features(known, features)
            series = [*extras, *feature_series(known, features)]
            inputs = ModelInputs(prices, self.signature["inputs"], series, int(origins[0]))
            for start in range(0, len(origins), BATCH):
                batch = slice(start, start + BATCH)
                results = self.run(*inputs.at(origins[batch]).values())
                for whole, part in zip(outputs.values(), results, strict=True):
                    whole[batch] = part
        return self._forecast_from(outputs, name, prices, origins)

    def _forecast_from(
        self, outputs: Mapping[str, Floats], name: str, prices: Prices, origins: Ints
    ) -> Forecast:
        horizons = tuple(self.signature["horizons"])
        if self.signature["output"] == "odds":
            return Forecast.of_odds(name, prices, origins, outputs["odds"].astype(float), horizons)
        return Forecast(
            name,
            prices,
            origins,
            at_common_levels(outputs["quantiles"], self.signature["levels"]),
            horizons=horizons,
            sigmas=outputs.get("spreads"),
            multipliers=outputs.get("surges"),
        )


def at_common_levels(quantiles: Floats, levels: Sequence[float]) -> Floats:
    """(..., levels) -> (..., LEVELS), linear in normal scores between and beyond the model's own."""
    if list(levels) == LEVELS.tolist():
        return quantiles
    scores = scipy.special.ndtri(levels)
    upper = np.clip(np.searchsorted(scores, NORMAL_SCORES), 1, len(scores) - 1)
    share = (NORMAL_SCORES - scores[upper - 1]) / (scores[upper] - scores[upper - 1])
    common: Floats = (1 - share) * quantiles[..., upper - 1] + share * quantiles[..., upper]
    return common
