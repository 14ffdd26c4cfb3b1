"""Honest stock forecasts. Each name loads its module on first use, so importing the package is instant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tickercast.support.errors import TickercastError as TickercastError

if TYPE_CHECKING:
    from tickercast.api.backtest import backtest as backtest
    from tickercast.api.export import export as export
    from tickercast.api.forecast import forecast as forecast
    from tickercast.api.odds import odds as odds
    from tickercast.api.options import options as options
    from tickercast.api.portfolio import portfolio as portfolio
    from tickercast.api.pretrain import pretrain as pretrain
    from tickercast.api.publish import publish as publish
    from tickercast.api.reproduce import reproduce as reproduce
    from tickercast.api.risk import covariance as covariance
    from tickercast.api.risk import simulate as simulate
    from tickercast.api.risk import volatility as volatility
    from tickercast.api.strategy import strategy as strategy
    from tickercast.api.trade import trade as trade
    from tickercast.api.train import find_rate as find_rate
    from tickercast.api.train import train as train
    from tickercast.api.update.nightly import update as update
    from tickercast.library import load as load

_HOMES = {
    "publish": "api.publish",
    "export": "api.export",
    "update": "api.update.nightly",
    "load": "library",
    "forecast": "api.forecast",
    "odds": "api.odds",
    "trade": "api.trade",
    "options": "api.options",
    "strategy": "api.strategy",
    "portfolio": "api.portfolio",
    "volatility": "api.risk",
    "covariance": "api.risk",
    "simulate": "api.risk",
    "backtest": "api.backtest",
    "train": "api.train",
    "pretrain": "api.pretrain",
    "find_rate": "api.train",
    "reproduce": "api.reproduce",
}

__all__ = ["TickercastError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
