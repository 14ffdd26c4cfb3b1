"""Honest stock forecasts. Each name loads its module on first use, so importing the package is instant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tickercast.errors import TickercastError as TickercastError

if TYPE_CHECKING:
    from tickercast.backtesting import backtest as backtest
    from tickercast.classics.reproducing import reproduce as reproduce
    from tickercast.exporting import export as export
    from tickercast.forecasting import forecast as forecast
    from tickercast.library import load as load
    from tickercast.modelling import find_rate as find_rate
    from tickercast.modelling import train as train
    from tickercast.pretraining import pretrain as pretrain
    from tickercast.publishing.site import publish as publish
    from tickercast.updating import update as update

_HOMES = {
    "publish": "publishing.site",
    "export": "exporting",
    "update": "updating",
    "load": "library",
    "forecast": "forecasting",
    "backtest": "backtesting",
    "train": "modelling",
    "pretrain": "pretraining",
    "find_rate": "modelling",
    "reproduce": "classics.reproducing",
}

__all__ = ["TickercastError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
