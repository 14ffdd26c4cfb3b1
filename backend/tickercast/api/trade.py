"""Plan a trade from a stop and a target."""

import re
from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Unpack

from tickercast.api.forecast import forecast_each, parse_overrides
from tickercast.forecasts.answers.amounts import Typed, TypedPrice, parse_money, parse_percent, parse_price
from tickercast.forecasts.answers.horizon import at_horizon
from tickercast.forecasts.answers.results import Answers, answer_all
from tickercast.forecasts.answers.text import describe_trades
from tickercast.forecasts.answers.trade import USUAL_RISK, Order, answer_trades
from tickercast.forecasts.horizons import DaysAhead
from tickercast.library import Extra, PricesLike
from tickercast.prices.options import ReadKeywords, ReadOptions, parse_day
from tickercast.support.errors import TickercastError, require

_ONE_IN = re.compile(r"1[- ]in[- ](\d+)")
_RAREST_STOP = 100
"""The forecast's quantiles end at 1%."""


def trade(
    prices: PricesLike | Sequence[PricesLike],
    stop: Typed,
    target: Typed,
    *,
    entry: Typed | None = None,
    account: Typed | None = None,
    risk: Typed | None = None,
    horizon: int | None = None,
    until: date | str | None = None,
    model: str = "pretrained",
    spot: Typed | None = None,
    dividend_yield: Typed | None = None,
    extras: "Extra | Sequence[Extra]" = (),
    n_jobs: int | None = None,
    **reading: Unpack[ReadKeywords],
) -> Answers:
    """Size a trade, with the odds of stop first, target first and neither, and the average loss if stopped.

    It opens when the price reaches `entry`, or else at `spot` or the last close, and is a short if `stop` is
    above that. `p_entry` is the chance that it opens, and the three odds are those of a trade that does.
    Prices may be relative ("-5%"): the entry to the price now, and the others to the entry. `stop="1-in-10"`
    is the stop that is touched so often. Shares are sized, in whole lots, to lose `risk` (1%) of `account` at
    the stop; with no account, there is one. Money is in the whole currency: pounds, for prices in pence.
    `reading` is `as_of`, `earnings` and the like.
    """
    if account is None and risk is not None:
        raise TickercastError("`risk` is a share of the account. Give `account` too.")
    order = Order(
        stop=_parse_stop(stop),
        target=parse_price("target", target),
        account=None if account is None else parse_money("account", account),
        risk=USUAL_RISK if risk is None else parse_percent("risk", risk),
        entry=None if entry is None else parse_price("entry", entry),
    )
    ahead, overrides = DaysAhead(horizon, parse_day("until", until)), parse_overrides(spot, dividend_yield)
    forecasts = forecast_each(
        prices, str(model), ahead, extras, ReadOptions.of(reading), at_horizon, overrides, n_jobs
    )
    answers = answer_all(forecasts, partial(answer_trades, order=order))
    return Answers(answers, partial(describe_trades, account=order.account))


def _parse_stop(stop: Typed) -> TypedPrice | float:
    if not (often := _ONE_IN.fullmatch(str(stop).strip())):
        return parse_price("stop", stop)
    require("stop", stop, 2 <= float(often[1]) <= _RAREST_STOP, f"from 1-in-2 to 1-in-{_RAREST_STOP}")
    return 1 / float(often[1])
