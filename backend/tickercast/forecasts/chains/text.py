"""A valued chain as tables and notes for people to read."""

from collections import Counter
from itertools import groupby
from operator import itemgetter

from tickercast.forecasts.answers.legs import Leg
from tickercast.forecasts.answers.results import Answer, Row
from tickercast.forecasts.answers.text import (
    DISCLAIMER,
    OPTIONS_COST_MORE,
    format_chance,
    format_rows,
    format_volatility,
)
from tickercast.forecasts.chains.legs import listing_of
from tickercast.forecasts.chains.quotes import flaws_of
from tickercast.forecasts.text import format_price
from tickercast.prices.chain import Contracts
from tickercast.prices.messages import message_for
from tickercast.support.plurals import plural

_DOUBTS = {
    "noQuote": ("no quote", "no bid, or no price at all"),
    "crossed": ("crossed", "the bid is above the ask"),
    "stale": ("stale", "not traded lately, or out of line with the strikes beside it"),
    "impossible": ("stale", "no volatility gives that premium"),
    "farStrike": ("too far", "the forecast knows little of moves that rare"),
    "guess": ("unsure", "it depends on a guess, so give `interest`, or else `dividend_yield`"),
    "dividendDays": ("unsure", "the day on which a dividend falls could explain the premium"),
    "otherDay": ("unsure", "the chain and the prices are from different days, and the expiry is near"),
    "beyondReach": ("too late", ""),
}
"""What stands in place of a verdict, and why."""


def describe_chain(answers: list[Answer], notes: list[str]) -> str:
    """Show a table for each expiry that has not passed: its puts, then its calls, less the farthest."""
    (answer,) = answers
    parts = [answer.forecast.heading]
    valued = (row for row in answer.rows if row["doubt"] != "expired")
    for expiry, group in groupby(valued, itemgetter("expiry")):
        whole = sorted(group, key=itemgetter("kind"), reverse=True)
        rows = [row for row in whole if row["fair_premium"] >= 0] or whole
        forward = format_price(rows[0]["forward"], rows[0]["spot"])
        title = f"Expiring on {expiry.date()}" + (f", with a forward price of {forward}" * (forward != "-"))
        has_quotes = any(row["ask"] >= 0 for row in rows)
        prices = {"Bid": "bid", "Ask": "ask"} if has_quotes else {"Last": "premium"}
        parts.append(f"{title}:\n{format_rows([_cells(row, prices) for row in rows])}")
        if far := len(whole) - len(rows):
            parts[-1] += f"\nThe CSV also has {plural(far, 'contract')} too far from the price to value."
    return "\n\n".join([*parts, OPTIONS_COST_MORE, "\n".join([*notes, DISCLAIMER])])


def notes_on_chain(rows: list[Row]) -> list[str]:
    """Say which expiries are not valued or have no forward price, and why any contract has no verdict."""
    firsts = [next(own) for _, own in groupby(rows, itemgetter("expiry"))]
    expiries = {
        "expired": [row for row in firsts if row["doubt"] == "expired"],
        "beyondReach": [row for row in firsts if row["doubt"] == "beyondReach"],
        "noForward": [row for row in firsts if row["doubt"] != "expired" and not row["forward"] > 0],
    }
    notes = [
        message_for(key, expiries=", ".join(str(row["expiry"].date()) for row in own))
        for key, own in expiries.items()
        if own
    ]
    counts = Counter(row["doubt"] for row in rows)
    return notes + [
        f"No verdict on {plural(counts[doubt], 'contract')}: {reason}."
        for doubt, (_, reason) in _DOUBTS.items()
        if counts[doubt] and reason
    ]


def notes_on_quotes(legs: list[Leg], contracts: Contracts, day: int | None) -> list[str]:
    """Say which of the legs that the chain priced have a crossed or stale quote."""
    return [
        f'The chain\'s quote for "{leg}" is {flaw}, so check its premium.'
        for leg in legs
        for flaw in flaws_of(listing_of(leg, contracts), day)[:1]
        if flaw in ("crossed", "stale")
    ]


def _cells(row: Row, prices: dict[str, str]) -> dict[str, str]:
    amounts, odds = prices | {"Fair value": "fair_premium"}, {"In the money": "p_itm", "Touched": "p_touch"}
    return {
        "Option": f"{row['strike']:,.10g} {row['kind']:>4}",
        **{heading: format_price(row[name], row["spot"]) for heading, name in amounts.items()},
        "Implied volatility": format_volatility(row["implied_volatility"]),
        "Ours": format_volatility(row["fair_volatility"]),
        **{heading: format_chance(row[name]) if row[name] >= 0 else "-" for heading, name in odds.items()},
        "Verdict": row["verdict"].capitalize() or f"({_DOUBTS[row['doubt']][0]})",
    }
