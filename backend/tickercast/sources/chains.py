"""Fetch a security's option chain, as a frame that the chain's reader takes."""

from datetime import date
from functools import partial
from typing import Any

import pandas as pd

from tickercast.prices.prices import Prices
from tickercast.sources.source import OfflineError, check_status
from tickercast.support.errors import TickercastError


def fetch_chain(prices: Prices, expiry: date | None = None) -> pd.DataFrame:
    """Fetch every expiry from Yahoo, or only one, for prices that came from there."""
    # A file's name, or an imported symbol, may be private, or mean another security to Yahoo.
    if not prices.source.startswith("yahoo"):
        raise TickercastError(
            f"The prices of {prices.symbol} are not from Yahoo, so its options are not fetched from there. "
            "Give a saved chain with `chain`."
        )
    from tickercast.sources.yahoo import Yahoo  # noqa: PLC0415 (yfinance is slow to import)

    try:
        return Yahoo().ask(prices.symbol, partial(_chain_of, wanted=str(expiry) if expiry else None))
    except OfflineError as error:
        raise OfflineError(
            "Fetching is switched off by TICKERCAST_OFFLINE. Unset it, or give a saved chain with `chain`."
        ) from error


def _chain_of(ticker: Any, wanted: str | None) -> pd.DataFrame:
    expiries = ticker.options
    if wanted and expiries and wanted not in expiries:
        raise TickercastError(
            f"`until` must be one of Yahoo's expiries: {', '.join(expiries)}. Received: {wanted}."
        )
    replies = [ticker.option_chain(expiry) for expiry in expiries if wanted in (None, expiry)]
    tables = [table for reply in replies for table in reply[:2] if table is not None and len(table)]
    if not tables:
        # yfinance reports a server's error as no options.
        check_status("Yahoo", getattr(ticker.session, "last_status", 200))
        raise TickercastError(f"Yahoo lists no options on {ticker.ticker}. Open a chain from your broker.")
    quote = next(reply.underlying for reply in replies if reply.underlying)
    moment = pd.Timestamp(quote["regularMarketTime"], unit="s", tz=quote["exchangeTimezoneName"])
    contracts: pd.DataFrame = pd.concat(tables)[["contractSymbol", "lastTradeDate", "bid", "ask"]]
    return contracts.assign(date=str(moment.date()), spot=quote["regularMarketPrice"])
