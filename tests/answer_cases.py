"""The cases of questions and answers that are shared with the browser, and their securities."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from tickercast.prices.prices import COLUMNS, Prices
from tickercast.prices.security import Dividend, Security

CASES = json.loads((Path(__file__).parent / "cases" / "answers.json").read_text("utf-8"))


def prices_of(name):
    """Closes that step down and up by turns, which both languages can make alike."""
    made = CASES["securities"][name]
    dates = pd.date_range(
        end=made["origin"], periods=CASES["rows"], freq="D" if made["everyDay"] else "B", name="date"
    )
    close = made["close"] * np.exp(CASES["step"] * (np.arange(CASES["rows"]) % 2))
    bars = pd.DataFrame({"close": close, "adj_close": close}, dates).reindex(columns=COLUMNS)
    paid = made["security"].get("dividends")
    dividends = paid and tuple(Dividend(**one) for one in paid)
    return Prices("DEMO", bars, Security(**made["security"] | {"dividends": dividends}))
