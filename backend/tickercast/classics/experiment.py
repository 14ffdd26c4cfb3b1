"""A recipe's prices and settings for one symbol, and its splits into training and test rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tickercast.families import Trunk
from tickercast.forecasts.extras import known_on
from tickercast.forecasts.windows import windows
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.settings import Settings
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError

LEAST_OVERLAP = 0.9


@dataclass(frozen=True, eq=False)
class Experiment:
    family: str | Trunk
    prices: Prices
    """The rows that the recipe runs on."""
    history: Prices
    extras: Sequence[ExtraSeries]
    settings: Settings
    product: Settings | None
    """Set where the product model is to be scored too."""
    on_epoch: Callable[[int, int, float, float], None] | None

    def __post_init__(self) -> None:
        for series in self.extras:
            if known_on(self.prices, series)["value"].notna().mean() < LEAST_OVERLAP:
                first, last = self.prices.dates[[0, -1]].date
                raise TickercastError(
                    f"The recipe needs {series.name} from {first} to {last}, but that series misses many of "
                    "those days. Give a fuller one in `extras`, or choose other dates."
                )

    @property
    def closes(self) -> Floats:
        closes: Floats = self.prices.bars["adj_close"].to_numpy()
        return closes

    @property
    def window(self) -> int:
        return self.settings.window or 1

    def days_before(self, closes: Floats, origins: Ints) -> Floats:
        """(origins, window, 1 + extras): `closes` up to each origin, beside the standardised extra series."""
        extras = [known_on(self.prices, series)["value"] for series in self.extras]
        columns = [closes, *(((values - values.mean()) / values.std()).fillna(0) for values in extras)]
        return windows(np.array(columns), self.window)[origins].transpose(0, 2, 1)

    def split_by_time(self, training_rows: int, days: int = 1, unused: int = 0) -> tuple[Ints, Ints]:
        """The origins that train and those that test, with `days` of targets after each.

        A cutoff overrides `training_rows`. No target lies in the last `unused` rows.
        """
        if self.settings.cutoff is not None:
            training_rows = self.prices.rows_up_to(self.settings.cutoff)
        training = np.arange(self.window - 1, training_rows - days)
        test = np.arange(training_rows - 1, len(self.prices) - days - unused)
        if not (len(training) and len(test)):
            raise TickercastError(
                f"This recipe needs at least {self.window + days} rows to train and {days + unused} to test. "
                f"Received: {training_rows} and {len(self.prices) - training_rows} of {self.prices.symbol}. "
                "Load more history, or change the dates, `window` or `cutoff`."
            )
        return training, test

    def split_at_random(self, origins: Ints, test_share: float, days: int) -> tuple[Ints, Ints]:
        """Split the origins at random, so that the future leaks into training. A cutoff splits by time."""
        if self.settings.cutoff is None:
            shuffled = np.random.default_rng(self.settings.seed).permutation(origins)
            test, training = np.split(shuffled, [int(np.ceil(test_share * len(origins)))])
        else:
            is_known = self.prices.dates[origins + days] <= pd.Timestamp(self.settings.cutoff)
            training, test = origins[is_known], origins[~is_known]
        if not (len(training) and len(test)):
            raise TickercastError(
                f"This recipe needs rows to train and to test. Received: {len(training)} and {len(test)} "
                f"of {self.prices.symbol}. Load more history, or change the dates, `window` or `cutoff`."
            )
        return training, np.sort(test)


@dataclass(frozen=True)
class Scale:
    """A recipe's scaling of its prices: subtract `centre`, and divide by `size`."""

    centre: float
    size: float

    @classmethod
    def min_max(cls, values: Floats, lowest: float) -> "Scale":
        """Onto `lowest` to 1."""
        size = float(np.ptp(values)) / (1 - lowest) or 1.0
        return cls(float(values.min()) - lowest * size, size)

    @classmethod
    def standard(cls, values: Floats) -> "Scale":
        return cls(float(values.mean()), float(values.std()) or 1.0)

    def apply(self, values: Floats) -> Floats:
        return (values - self.centre) / self.size

    def undo(self, values: Floats) -> Floats:
        return values * self.size + self.centre
