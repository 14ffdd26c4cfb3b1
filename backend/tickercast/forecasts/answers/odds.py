"""Will the price get there, and is this option dear?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tickercast.forecasts import options
from tickercast.forecasts.answers.amounts import Level
from tickercast.forecasts.answers.outlook import Answer, Answers, Outlook, Row
from tickercast.forecasts.answers.text import describe_odds
from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.paths import joined
from tickercast.forecasts.touches import close_beyond_odds, touch_odds
from tickercast.support.errors import TickercastError


class PriceOdds(Answers):
    def __repr__(self) -> str:
        return describe_odds(self)


@dataclass(frozen=True)
class Quote:
    """What the market asks for an option struck at the price: one of `volatility` and `premium`."""

    volatility: float | None
    premium: float | None
    kind: str | None
    """By default the one that is out of the money."""
    rate: float


def odds_rows(outlooks: Sequence[Outlook], levels: Sequence[Level], quote: Quote | None) -> Iterator[Answer]:
    """For each symbol, a row for each price."""
    paths = joined([outlook.paths for outlook in outlooks])
    prices = np.array([[level.price(outlook.close) for outlook in outlooks] for level in levels])
    years = np.array([(outlook.date - outlook.origin).days for outlook in outlooks]) / options.DAYS_A_YEAR
    quantiles, beyond = paths.quantiles[:, -1], close_beyond_odds(paths, prices)
    columns = {
        "price": prices,
        "p_close_beyond": beyond,
        "p_touch": touch_odds(paths, prices),
        "origin_close": paths.closes,
        "expected_move": options.expected_move(quantiles),
        "volatility": options.yearly_volatility(quantiles, years),
    }
    if quote:
        calls = prices >= paths.closes if quote.kind is None else np.full(prices.shape, quote.kind == "call")
        option = options.Option(calls, prices, paths.closes, years, quote.rate)
        fair = np.where(beyond >= LEVELS[0], options.fair_premium(option, quantiles), np.nan)
        given = np.full(prices.shape, quote.premium or quote.volatility)
        columns |= {
            "kind": np.where(calls, "call", "put"),
            "premium": given if quote.premium else options.premium_at(option, given),
            "implied_volatility": options.implied_volatility(option, given) if quote.premium else given,
            "fair_premium": fair,
            "fair_volatility": options.implied_volatility(option, fair),
        }
    cells = {name: np.broadcast_to(column, prices.shape).T.tolist() for name, column in columns.items()}
    for place, outlook in enumerate(outlooks):
        start = {name: getattr(outlook, name) for name in ("symbol", "origin", "horizon", "date")}
        rows = [start | {name: cells[name][place][level] for name in cells} for level in range(len(levels))]
        if quote:
            outlook.notes.extend(_on_far_strikes(rows))
        yield _impossible(rows[0]) if quote and np.isnan(rows[0]["implied_volatility"]) else rows


def _on_far_strikes(rows: list[Row]) -> list[str]:
    if not any(np.isnan(row["fair_premium"]) for row in rows):
        return []
    return [
        f"The forecast knows little of moves rarer than {LEVELS[0]:.0%}, such as crashes, "
        "so it gives no premium of its own for a strike that far off."
    ]


def _impossible(row: Row) -> TickercastError:
    return TickercastError(
        f"No volatility makes a {row['kind']} struck at {row['price']:g} worth {row['premium']:g} when "
        f"{row['symbol']} is at {row['origin_close']:g}. Give `premium` for one share, not for a contract, "
        "and check `kind`."
    )
