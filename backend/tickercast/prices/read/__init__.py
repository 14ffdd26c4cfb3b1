"""Files and frames in, `Prices` out."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from tickercast.errors import TickercastError
from tickercast.prices.clean import clean
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import ExtraSeries, Prices

__all__ = ["ReadOptions", "read_file", "read_files", "read_frame", "read_series"]


class Book(Mapping[str, Prices]):
    def __init__(self, frame: pd.DataFrame, options: ReadOptions) -> None:
        self.groups, self.options = frame.groupby("symbol"), options
        self.symbols = [str(s) for s in self.groups.indices if options.symbol in (None, s)]

    def __getitem__(self, symbol: str) -> Prices:
        return clean(symbol, self.groups.get_group(symbol), self.options)

    def __iter__(self):
        return iter(self.symbols)

    def __len__(self) -> int:
        return len(self.symbols)


def read_file(path: str | Path, options: ReadOptions = ReadOptions()) -> Mapping[str, Prices]:
    path = Path(path)
    frame = pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path)
    return read_frame(frame, options, path.stem)


def read_files(paths: Sequence[str | Path], options: ReadOptions = ReadOptions()) -> Mapping[str, Prices]:
    return {symbol: prices for path in paths for symbol, prices in read_file(path, options).items()}


def read_frame(
    frame: pd.DataFrame, options: ReadOptions = ReadOptions(), name: str = "PRICES"
) -> Mapping[str, Prices]:
    frame = frame.reset_index().rename(columns=lambda header: str(header).lower().replace(" ", "_"))
    if not {"date", "close"} <= set(frame):
        raise TickercastError(f"{name} needs a date column and a close column.")
    if "symbol" not in frame:
        frame["symbol"] = options.symbol or name
    return Book(frame.set_index(pd.DatetimeIndex(frame["date"]).tz_localize(None)), options)


def read_series(wanted: str | Path | pd.DataFrame, options: ReadOptions = ReadOptions()) -> list[ExtraSeries]:
    book = read_frame(wanted, options) if isinstance(wanted, pd.DataFrame) else read_file(wanted, options)
    return [
        ExtraSeries(p.symbol, p.bars[["adj_close", "volume"]].set_axis(["value", "volume"], axis=1), p.calendar)
        for p in book.values()
    ]
