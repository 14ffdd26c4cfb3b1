"""A family with a user's settings filled in, and the trainer for it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import import_module
from random import Random
from typing import Any
from unittest.mock import patch

import keras

from tickercast.families import Trunk, name_of
from tickercast.networks.family import Family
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
class Recipe:
    name: str
    family: Family
    seed: int

    @classmethod
    def of(cls, family: str | Trunk, settings: Settings) -> "Recipe":
        name = name_of(family)
        if isinstance(family, str):
            defaults = import_module(f"tickercast.networks.{name.replace('-', '_')}").FAMILY
        else:
            defaults = Family(OwnTrunk(family))
        chosen = {key: getattr(settings, key) for key in ("units", "window", "epochs", "rate")}
        given = {key: value for key, value in chosen.items() if value is not None}
        return cls(name, replace(defaults, **given), settings.seed or 0)

    @property
    def settings(self) -> dict[str, Any]:
        return {key: getattr(self.family, key) for key in ("units", "window", "epochs", "rate")}

    def trainer(self, extras: int) -> Trainer:
        """An untrained network. Building and tracing take longer than most fits, so both are done once."""
        trainer = _trainer(self.name, replace(self.family, epochs=0, rate=0), self.seed, extras)
        trainer.restore(trainer.untrained)
        return trainer


@lru_cache(maxsize=6)
def _trainer(name: str, family: Family, seed: int, extras: int) -> Trainer:
    keras.utils.set_random_seed(seed)
    # Keras seeds its layers from Python's one generator, which other threads, such as Dask's, draw from too.
    with patch("keras.src.random.seed_generator.python_random", Random(seed)):
        return Trainer(family.build(name, extras))
