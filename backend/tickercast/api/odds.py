"""The odds of reaching a price, and an option beside the forecast."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial
from typing import Any

from tickercast.api.forecast import forecast_each
from tickercast.forecasts.answers.amounts import Typed, parse_level, parse_money, parse_share
from tickercast.forecasts.answers.odds import PriceOdds, Quote, odds_rows
from tickercast.forecasts.answers.outlook import outlook_of
from tickercast.forecasts.horizons import DaysAhead
from tickercast.library import Extra, PricesLike
from tickercast.prices.options import ReadOptions, parse_day
from tickercast.settings import require
from tickercast.support.errors import TickercastError


def odds(
    prices: PricesLike | Sequence[PricesLike],
    price: Typed | Iterable[Typed],
    *,
    horizon: int | None = None,
    until: date | str | None = None,
    model: str = "pretrained",
    iv: Typed | None = None,
    premium: Typed | None = None,
    kind: str | None = None,
    interest: Typed | None = None,
    extras: "Extra | Sequence[Extra]" = (),
    **reading: Any,
) -> PriceOdds:
    """The odds of touching each `price`, and of closing beyond it, by `horizon` (20) or the date `until`.

    A price may be relative to each last close: "-5%". With an implied volatility `iv` or a `premium`, an
    option struck at the price is set beside the forecast. `reading` is `as_of`, `earnings` and the like.
    """
    typed = price if isinstance(price, Iterable) and not isinstance(price, str) else [price]
    levels = [parse_level("price", each) for each in typed]
    require("price", "nothing", bool(levels), "one price or more")
    quote, ahead = _quote(iv, premium, kind, interest), DaysAhead(horizon, parse_day("until", until))
    outlooks = list(forecast_each(prices, str(model), ahead, extras, ReadOptions.of(reading), outlook_of))
    if premium is not None and len(levels) * len(outlooks) > 1:
        raise TickercastError("`premium` is for one option. Name one symbol, and its strike as `price`.")
    return PriceOdds(outlooks, partial(odds_rows, levels=levels, quote=quote))


def _quote(iv: Typed | None, premium: Typed | None, kind: str | None, interest: Typed | None) -> Quote | None:
    if iv is None and premium is None:
        if kind is not None or interest is not None:
            raise TickercastError("`kind` and `interest` describe an option. Add its `premium` or its `iv`.")
        return None
    if iv is not None and premium is not None:
        raise TickercastError("Give `iv` or `premium`, not both.")
    require("kind", kind, kind in (None, "call", "put"), "call or put")
    return Quote(
        volatility=None if iv is None else parse_share("iv", iv, within=(0, 10), plain_up_to=3),
        premium=None if premium is None else parse_money("premium", premium),
        kind=kind,
        rate=parse_share("interest", interest or 0, within=(-0.1, 1), plain_up_to=0.2),
    )
