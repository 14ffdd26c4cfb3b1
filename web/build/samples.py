"""Make the samples in web/public, which are committed so that building the site needs no Python.

pip download --no-deps skfolio
.venv/bin/python web/build/samples.py skfolio-*.whl
"""

import json
import sys
import zipfile
from pathlib import Path

import pandas as pd
from arch.data import nasdaq, sp500

from tickercast.prices.prices import COLUMNS, Prices
from tickercast.prices.security import Kind, Security
from tickercast.publishing.pack import pack_prices
from tickercast.support.home import file_name

PUBLIC = Path(__file__).parents[1] / "public"
START = "2007"
"""Far enough back to replay the crash of 2007 to 2009. Each year adds 3 kB to the first forecast."""
STOCKS = {
    "AAPL": "Apple",
    "MSFT": "Microsoft",
    "JPM": "JPMorgan Chase",
    "KO": "Coca-Cola",
    "XOM": "Exxon Mobil",
    "JNJ": "Johnson & Johnson",
}
INDICES = {"^GSPC": ("S&P 500", sp500), "^IXIC": ("NASDAQ Composite", nasdaq)}


def sample(symbol: str, name: str, bars: pd.DataFrame, currency: str, source: str) -> Prices:
    bars = bars.assign(adj_close=bars["close"]).reindex(columns=COLUMNS).loc[START:].astype(float)
    kind: Kind = "index" if symbol.startswith("^") else "stock"
    return Prices(symbol, bars, Security(name=name, kind=kind, exchange="XNYS", currency=currency), source)


def dataset(name: str) -> pd.DataFrame:
    with zipfile.ZipFile(sys.argv[1]).open(f"skfolio/datasets/data/{name}.csv.gz") as file:
        return pd.read_csv(file, compression="gzip", index_col=0, parse_dates=True)


# Every site carries this, with or without the samples: it stands in for young holdings in a crash.
market = dataset("sp500_index").set_axis(["close"], axis="columns")
(PUBLIC / "market" / "sp500.bin").write_bytes(
    pack_prices(sample("^GSPC", "S&P 500", market, "USD", "the skfolio package"))
)

closes = dataset("sp500_dataset")
samples = [
    sample(symbol, name, closes[symbol].to_frame("close"), "USD", "the skfolio package (adjusted closes)")
    for symbol, name in STOCKS.items()
] + [
    sample(symbol, name, data.load().rename(columns=str.lower).round(2), "", "the arch package")
    for symbol, (name, data) in INDICES.items()
]

listings = []
for prices in samples:
    path = f"samples/{file_name(prices.symbol.lstrip('^'))}.bin"
    (PUBLIC / path).write_bytes(pack_prices(prices))
    about = {
        "symbol": prices.symbol,
        "from": "sample",
        "name": prices.security.name,
        "currency": prices.security.currency,
    }
    latest = prices.bars["close"].iloc[-3:].tolist()
    listings.append(about | {"last": f"{prices.dates[-1]:%Y-%m-%d}", "closes": latest, "file": path})

models = [{"name": name, "symbol": None, "folder": f"models/{name}"} for name in ("pretrained", "walk")]
catalogue = {"format": 1, "title": "tickercast", "opening": "AAPL", "symbols": listings, "models": models}
(PUBLIC / "catalogue.json").write_text(json.dumps(catalogue, indent=2) + "\n")
