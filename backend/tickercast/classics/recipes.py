"""Each recipe's own prices, settings and published result. The command line loads this for `--help`."""

from dataclasses import dataclass

from tickercast.settings import Settings
from tickercast.support.errors import TickercastError


@dataclass(frozen=True)
class Classic:
    runner: str
    """Its code's name in `runners.py`."""
    symbols: tuple[str, ...]
    start: str
    end: str
    rows: int
    """How many rows its dates hold, and so how many it takes of other prices."""
    settings: Settings
    published: str
    decimals: int = 2


_RECURRENT = Classic(
    "recurrent",
    ("AMZN",),
    "2006-01-01",
    "2017-12-31",
    rows=3019,
    settings=Settings(window=19, epochs=100, rate=0.01, seed=0),
    published="on AMZN, both level off near epoch 40, and the GRU is more accurate and faster",
)

RECIPES = {
    "lstm": _RECURRENT,
    "gru": _RECURRENT,
    "conv-lstm": Classic(
        "conv_lstm",
        ("TSLA",),
        "2019-04-30",
        "2020-04-29",
        rows=253,
        settings=Settings(window=64, epochs=350, rate=3e-7, seed=51),
        published="on TSLA as priced before its splits, training MAE about 19, test MAE 152.27, RMSE 171.11",
    ),
    "seq2seq": Classic(
        "seq2seq",
        ("PETR4.SA", "VALE3.SA", "ITUB4.SA", "BBDC4.SA", "ABEV3.SA"),
        "2009-01-01",
        "2018-12-31",
        rows=2470,
        settings=Settings(window=60, epochs=500, rate=1e-3, seed=0),
        published="no figure",
    ),
    "direction": Classic(
        "direction",
        ("AAPL",),
        "2016-04-01",
        "2021-03-31",
        rows=1259,
        settings=Settings(window=1, epochs=5, rate=1e-3, seed=0),
        published="on AAPL, accuracy 55.95%, and 33.7% with random labels",
    ),
    "open-close": Classic(
        "open_close",
        ("ICICIBANK.NS",),
        "2000-01-03",
        "2021-04-30",
        rows=5306,
        settings=Settings(epochs=20, rate=0.1, seed=0),
        published="on ICICIBANK, every predicted close is below its open",
        decimals=3,
    ),
}


def recipe_for(family: object) -> Classic:
    """Find a family's recipe. A user's own trunk takes the LSTM's place in the LSTM's recipe."""
    if callable(family):
        return _RECURRENT
    if family not in RECIPES:
        raise TickercastError(f"There is no recipe called {family!r}. Choose from {', '.join(RECIPES)}.")
    return RECIPES[str(family)]


def bare(symbol: str) -> str:
    """A symbol without its exchange, as files and B3 name it."""
    return symbol.upper().partition(".")[0]
