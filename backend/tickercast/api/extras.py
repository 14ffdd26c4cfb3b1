"""Find the extra series that a model needs. This is the one step of running a model that may fetch."""

from collections.abc import Sequence
from functools import cache

from tickercast import library
from tickercast.families import FAMILIES
from tickercast.prices.prices import ExtraSeries
from tickercast.registry.predictors import ModelLoader


def default_extras(family: object, given: Sequence[ExtraSeries]) -> list[ExtraSeries]:
    """The series to train a family with."""
    return list(given) or library.find_series(FAMILIES.get(str(family), ()), ())


def model_loader(given: Sequence[ExtraSeries]) -> ModelLoader:
    """Make a loader that gives models these extra series, or else finds each once in the store or online."""

    @cache
    def find(names: tuple[str, ...]) -> list[ExtraSeries]:
        return library.find_series(names, given)

    return ModelLoader(lambda names: find(tuple(names)))
