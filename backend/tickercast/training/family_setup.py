"""A family with a user's settings filled in, and the trainer for it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import keras

from tickercast.families import Trunk, name_of
from tickercast.networks.discovery import network_modules
from tickercast.networks.family import Family
from tickercast.networks.network import load_shared
from tickercast.registry.bases import Base
from tickercast.settings import Settings
from tickercast.support.errors import TickercastError
from tickercast.training.trainer import Trainer


@dataclass(frozen=True)
class OwnTrunk:
    function: Trunk

    def __call__(self, days: Any, units: tuple[int, ...]) -> Any:
        state = self.function(days)
        if not isinstance(state, keras.KerasTensor):
            raise TickercastError(
                f"A trunk must return a Keras tensor made from its input. Received: {type(state).__name__}."
            )
        return state


@dataclass(frozen=True)
class FamilySetup:
    name: str
    family: Family
    seed: int

    @classmethod
    def of(cls, family: str | Trunk, settings: Settings) -> "FamilySetup":
        name = name_of(family)
        defaults = Family(OwnTrunk(family)) if callable(family) else network_modules()[name].FAMILY
        chosen = {key: getattr(settings, key) for key in ("units", "window", "epochs", "rate")}
        given = {key: value for key, value in chosen.items() if value is not None}
        return cls(name, replace(defaults, **given), settings.seed or 0)

    @property
    def settings(self) -> dict[str, Any]:
        return {key: getattr(self.family, key) for key in ("units", "window", "epochs", "rate")}

    def trainer(self, series: int, base: Base | None = None) -> Trainer:
        """An untrained network. Building and tracing take longer than most fits, so both are done once."""
        trainer = _trainer(self.name, replace(self.family, epochs=0, rate=0), self.seed, series, base)
        trainer.restore(trainer.untrained)
        return trainer


@lru_cache(maxsize=6)
def _trainer(name: str, family: Family, seed: int, series: int, base: Base | None) -> Trainer:
    return Trainer(family.build(name, series, seed, base and load_shared(base.keras_file)))
