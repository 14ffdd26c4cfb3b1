"""The European Central Bank's reference exchange rates, which may be republished if it is named."""

import io
import re

import pandas as pd

from tickercast.prices.history import History
from tickercast.prices.security import Security
from tickercast.sources.source import (
    ChangedFormError,
    Clock,
    OutageError,
    Source,
    UnknownSymbolError,
    utc_now,
)
from tickercast.sources.web import download

HOST = "The ECB"
EURO = "EUR"
CALENDAR = "TARGET"
PAIR = re.compile(r"([A-Z]{3})([A-Z]{3})(?:=X)?")
"""As Yahoo names them: EURUSD=X, or just EURUSD, is the dollars that one euro buys."""


class Ecb(Source):
    name = "ecb"
    usual_address = "https://data-api.ecb.europa.eu/service/data/EXR"

    def __init__(self, address: str | None = None, now: Clock = utc_now) -> None:
        super().__init__(address, now)
        self._per_euro: dict[str, pd.Series] = {}

    def history(self, symbol: str) -> History:
        pair = PAIR.fullmatch(symbol)
        if pair is None or pair[1] == pair[2]:
            raise UnknownSymbolError(
                f"The ECB has only exchange rates, named like EURUSD. Received: {symbol}."
            )
        base, quote = pair.groups()
        rates = self._rates(quote) / self._rates(base)
        # Its terms ask that it be named, and that a figure worked out from its own be marked as such.
        credit = "ECB reference rate" if base == EURO else "from the ECB's reference rates"
        rows = pd.DataFrame({"close": rates}).dropna().sort_index().rename_axis("date")
        security = Security(
            name=f"{base} in {quote} ({credit})", kind="currency", exchange=CALENDAR, currency=quote
        )
        return History(symbol, rows, security, self.name)

    def _rates(self, currency: str) -> "pd.Series | float":
        if currency == EURO:
            return 1.0
        if currency not in self._per_euro:
            self._per_euro[currency] = self._download(currency)
        return self._per_euro[currency]

    def _download(self, currency: str) -> pd.Series:
        with download(
            HOST, f"{self.address}/D.{currency}.EUR.SP00.A?format=csvdata&detail=dataonly"
        ) as reply:
            text = b"" if reply is None else reply.content.strip()
        if not text:
            raise UnknownSymbolError(f"The ECB has no reference rate for {currency}.")
        if text.startswith(b"<"):
            raise OutageError("The ECB is down: it sent a page in place of rates. Try again later.")
        try:
            table = pd.read_csv(io.BytesIO(text), usecols=["TIME_PERIOD", "OBS_VALUE"])
            dates = pd.to_datetime(table["TIME_PERIOD"], format="%Y-%m-%d")
            return pd.Series(table["OBS_VALUE"].to_numpy(float), pd.DatetimeIndex(dates))
        except ValueError as error:
            raise ChangedFormError("The ECB's reply has changed its form. Upgrade tickercast.") from error
