"""The prices that the rows work on, cut from one folder of data."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

TEST_START = "2020-01-01"


def made_up_bars(rows: int) -> pd.DataFrame:
    """In Yahoo's columns. No real history is as long as the longest that is allowed."""
    close = 2000 * np.exp(np.random.default_rng(0).normal(0, 0.004, rows).cumsum())
    prices = {"Open": close, "High": close * 1.01, "Low": close * 0.99, "Close": close, "Adj Close": close}
    dates = pd.bdate_range(end="2024-12-31", periods=rows, name="Date")
    return pd.DataFrame({**prices, "Volume": close * 1e4}, dates).round(4)


@dataclass(frozen=True)
class Inputs:
    data: Path
    scratch: Path
    quick: bool = False

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    @property
    def rounds(self) -> int:
        """How often a short command is run, for its median."""
        return self.size(3, 1)

    @cached_property
    def panel(self) -> pd.DataFrame:
        bars = pd.read_parquet(self.data / "panel" / "us-stocks.parquet").astype({"symbol": str})
        return bars.assign(date=pd.to_datetime(bars["date"]))

    @cached_property
    def symbols(self) -> list[str]:
        return sorted(self.panel["symbol"].unique())

    @property
    def development(self) -> list[str]:
        return self.symbols[::4]

    def bars(self, symbols: list[str]) -> pd.DataFrame:
        return self.panel[self.panel["symbol"].isin(symbols)]

    def closes(self, symbols: list[str]) -> dict[str, "pd.Series[float]"]:
        by_symbol = self.bars(symbols).set_index("date").groupby("symbol")["close"]
        return {str(symbol): own.astype(float) for symbol, own in by_symbol}

    def file(self, symbols: list[str]) -> Path:
        path = self.scratch / f"{symbols[0]}-{symbols[-1]}-{len(symbols)}.parquet"
        if not path.exists():
            self.bars(symbols).to_parquet(path, index=False)
        return path

    def classic(self, symbol: str) -> Path:
        return self.data / "classics" / f"{symbol}.csv"
