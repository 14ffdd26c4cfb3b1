"""The training settings that a user may choose."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from tickercast.prices.options import ReadKeywords, ReadOptions, parse_day
from tickercast.support.errors import require

LONGEST_WINDOW = 500
WIDEST_LAYER = 2048


class TrainKeywords(ReadKeywords, total=False):
    """`Settings` and the reading options, as the public functions take them."""

    units: int | tuple[int, ...] | None
    window: int | None
    epochs: int | None
    rate: float | None
    seed: int | None
    cutoff: date | str | None


@dataclass(frozen=True)
class Settings:
    """Whatever is None takes the family's default."""

    units: tuple[int, ...] | None = None
    window: int | None = None
    epochs: int | None = None
    rate: float | None = None
    seed: int | None = None
    cutoff: date | str | None = None
    """The last date that training may touch. By default the last 250 rows, at most a fifth, are left."""

    def __post_init__(self) -> None:
        if self.units is not None:
            object.__setattr__(
                self, "units", (self.units,) if isinstance(self.units, int) else tuple(self.units)
            )
            sizes_fit = bool(self.units) and all(1 <= size <= WIDEST_LAYER for size in self.units)
            self._require("units", sizes_fit, f"one or more sizes from 1 to {WIDEST_LAYER}")
        if self.window is not None:
            self._require("window", 1 <= self.window <= LONGEST_WINDOW, f"from 1 to {LONGEST_WINDOW} days")
        self._require("epochs", self.epochs is None or self.epochs >= 1, "at least 1")
        self._require("rate", self.rate is None or 0 < self.rate < float("inf"), "above 0")
        self._require("seed", self.seed is None or 0 <= self.seed < 2**31, "from 0 to 2,147,483,647")
        object.__setattr__(self, "cutoff", parse_day("cutoff", self.cutoff))

    def over(self, defaults: "Settings") -> "Settings":
        """These settings, with the gaps filled from `defaults`."""
        return replace(defaults, **{name: value for name, value in vars(self).items() if value is not None})

    def _require(self, name: str, holds: bool, need: str) -> None:
        require(name, getattr(self, name), holds, need)


def split_options(options: Mapping[str, Any]) -> tuple[Settings, ReadOptions]:
    """Sort a public function's spare keywords into the two kinds."""
    own = {name: value for name, value in options.items() if name in Settings.__dataclass_fields__}
    return Settings(**own), ReadOptions.of(options, Settings.__dataclass_fields__)
