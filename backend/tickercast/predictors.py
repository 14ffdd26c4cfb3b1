"""From a model's name to something that forecasts."""

from collections.abc import Sequence

from tickercast import library, registry
from tickercast.errors import TickercastError
from tickercast.families import FAMILIES
from tickercast.forecasts.forecast import Predictor
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.scoring.baselines import BASELINES

__all__ = ["FAMILIES", "default_extras", "extras_for", "open_predictor", "open_version"]


def open_predictor(name: str, prices: Prices, extras: Sequence[ExtraSeries] = ()) -> Predictor:
    """`name` is a baseline, `pretrained`, a family, `[SYMBOL/]FAMILY@NUMBER` or a model's folder."""
    if name in BASELINES:
        return BASELINES[name]
    if name.replace("-", "").isalnum() and name not in (registry.PRETRAINED, *FAMILIES):
        try:
            version = registry.find(name, prices.symbol)
        except TickercastError:
            known = ", ".join([registry.PRETRAINED, *FAMILIES, *BASELINES])
            raise TickercastError(f"There is no model called {name!r}. Choose from {known}.") from None
    else:
        version = registry.find(name, prices.symbol)
    return open_version(version, extras, name)


def open_version(version: registry.Version, extras: Sequence[ExtraSeries] = (), name: str = "") -> Predictor:
    series = extras_for(version.card["extras"], extras)
    from tickercast.networks.network import Network

    return Network.load(version.folder / registry.KERAS_FILE, name or str(version), version.card, series)


def default_extras(family: object, given: Sequence[ExtraSeries]) -> list[ExtraSeries]:
    """The series to train a family with."""
    return list(given) or extras_for(FAMILIES.get(str(family), ()), ())


def extras_for(needed: Sequence[str], given: Sequence[ExtraSeries]) -> list[ExtraSeries]:
    """The series that a model names: those given, by name, and otherwise stored or fetched symbols.

    A leading caret is ignored, since a file of ^GSPC is usually called GSPC.csv.
    """
    by_name = {series.name.lstrip("^"): series for series in given}
    found = []
    for name in needed:
        try:
            found.append(by_name.get(name.lstrip("^")) or library.open_series([name])[0])
        except TickercastError as error:
            others = f", not {', '.join(series.name for series in given)}" if given else ""
            raise TickercastError(
                f"This model needs the series {name}{others}. Give it with --with FILE. {error}"
            ) from error
    return found
