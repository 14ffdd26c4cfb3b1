"""Run a model's graph on a symbol's prices, whichever runtime holds the graph."""

from collections.abc import Callable, Iterator, Mapping, Sequence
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

BATCH = 128
"""Forecasts at a time: few enough for their working values to stay in the cache."""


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
            done = 0
            for batch, rows in self._batches(inputs, origins):
                for whole, part in zip(outputs.values(), self.run(*batch.values()), strict=True):
                    whole[done : done + len(rows)] = np.asarray(part)[rows]
                done += len(rows)
        return self._forecast_from(outputs, name, prices, origins)

    def _batches(self, inputs: ModelInputs, origins: Ints) -> Iterator[tuple[dict[str, Floats], Ints]]:
        """The inputs of each call, with the rows of its outputs that are wanted."""
        if self.signature.get("one_pass"):
            return inputs.passes(origins, BATCH)
        batches = np.split(origins, range(BATCH, len(origins), BATCH))
        return ((inputs.at(batch), np.arange(len(batch))) for batch in batches)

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
