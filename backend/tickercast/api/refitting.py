"""Fit a family afresh at each step of a walk-forward backtest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tickercast.families import Trunk
from tickercast.forecasts.extras import describe_lags
from tickercast.forecasts.feature_columns import describe_features, unused_columns
from tickercast.forecasts.forecast import Predictor
from tickercast.judge.leaks import likely_leaks
from tickercast.judge.walk_forward import GAP
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry.bases import Base, describe_start, fair_base
from tickercast.registry.findings import describe_unused
from tickercast.settings import Settings


@dataclass(frozen=True)
class FamilyFit:
    """Fits a family on the rows before a block of origins, and gives that block's predictor."""

    family: str | Trunk
    settings: Settings
    extras: Sequence[ExtraSeries]
    features: Sequence[str]
    base: Base | None = None

    def __call__(self, prices: Prices) -> Predictor:
        from tickercast.training.fitting import fit  # noqa: PLC0415 (TensorFlow)

        return fit(self.family, prices, self.settings, self.extras, self.features, self.base)

    def starting_at(self, prices: Prices, origin: int, bases: Sequence[Base]) -> "FamilyFit":
        """Choose the base model once, at the first origin, so that every fit in a backtest has the same."""
        return replace(self, base=fair_base(bases, prices.dates[max(origin - GAP, 0)]))

    def notes_on(self, prices: Prices) -> Iterator[str]:
        yield "It is fitted afresh, so a stored model's card may differ. To judge that, set `refit` to 0."
        yield describe_start(self.base.name if self.base else None)
        yield from describe_lags(prices, self.extras)
        yield from describe_features(self.features)
        yield from describe_unused(unused_columns(prices, self.features))
        yield from (f"For {prices.symbol}, {leak}" for leak in likely_leaks(prices, self.features).values())
