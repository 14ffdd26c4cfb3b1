"""Plan a trade from a stop and a target."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

from tickercast.api.forecast import forecast_each
from tickercast.forecasts.answers.amounts import Level, Typed, parse_level, parse_money, parse_share
from tickercast.forecasts.answers.outlook import outlook_of
from tickercast.forecasts.answers.trade import Order, Trades
from tickercast.forecasts.horizons import DaysAhead
from tickercast.forecasts.trades import RISK
from tickercast.library import Extra, PricesLike
from tickercast.prices.options import ReadOptions, parse_day
from tickercast.settings import require
from tickercast.support.errors import TickercastError

_ONE_IN = re.compile(r"1[- ]in[- ](\d+)")
_RAREST_STOP = 100
"""The forecast's quantiles end at 1%."""


def trade(
    prices: PricesLike | Sequence[PricesLike],
    stop: Typed,
    target: Typed,
    *,
    account: Typed | None = None,
    risk: Typed | None = None,
    horizon: int | None = None,
    until: date | str | None = None,
    model: str = "pretrained",
    extras: "Extra | Sequence[Extra]" = (),
    **reading: Any,
) -> Trades:
    """The shares, the odds of stop first, target first and neither, and the average loss if stopped.

    The trade is entered at the last close, and is a short if `stop` is above that. Prices may be relative
    ("-5%"), and `stop="1-in-10"` is the stop that is touched so often. Shares are sized to lose `risk` (1%)
    of `account` at the stop; with no account, there is one. `reading` is `as_of`, `earnings` and the like.
    """
    if account is None and risk is not None:
        raise TickercastError("`risk` is a share of the account. Give `account` too.")
    order = Order(
        stop=_parse_stop(stop),
        target=parse_level("target", target),
        account=None if account is None else parse_money("account", account),
        risk=RISK if risk is None else parse_share("risk", risk, within=(0, 1), plain_up_to=0.1),
    )
    ahead = DaysAhead(horizon, parse_day("until", until))
    return Trades(
        forecast_each(prices, str(model), ahead, extras, ReadOptions.of(reading), outlook_of), order
    )


def _parse_stop(stop: Typed) -> Level | float:
    if not (often := _ONE_IN.fullmatch(str(stop).strip())):
        return parse_level("stop", stop)
    require("stop", stop, 2 <= float(often[1]) <= _RAREST_STOP, f"from 1-in-2 to 1-in-{_RAREST_STOP}")
    return 1 / float(often[1])
