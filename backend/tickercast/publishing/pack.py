"""Encode prices in the binary form that the site loads. web/src/store/pack.ts reads what this writes.

A pack is the length of a JSON header (4 bytes), the header, and then each column of each table, all
little-endian, each column starting on a multiple of 8 bytes.
"""

import json
import struct
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tickercast.prices.calendars import day_numbers
from tickercast.prices.history import OTHER
from tickercast.prices.prices import ExtraSeries, Prices

FORMAT = 2
_ALIGNMENT = 8
_EXACT = ("close", "adj_close", "value")
"""Columns that keep 64 bits. Models see the others only as rounded logarithms."""


def pack_prices(prices: Prices, live_record: object = None) -> bytes:
    about, bars = _price_table(prices)
    return _pack([(about | ({"liveRecord": live_record} if live_record else {}), bars)], _EXACT)


def pack_recent(many: Iterable[Prices], rows: int) -> bytes:
    """The last `rows` bars of several symbols, so that a watchlist takes few requests."""
    return _pack((_price_table(prices.tail(rows)) for prices in many), exact=())


def pack_series(extras: Iterable[ExtraSeries]) -> bytes:
    return _pack((({"name": extra.name, "calendar": extra.calendar}, extra.rows) for extra in extras), _EXACT)


def unpack_columns(pack: bytes) -> dict[str, NDArray[Any]]:
    """Read the columns of a pack's first table."""
    [length] = struct.unpack_from("<I", pack)
    table, columns, offset = json.loads(pack[4 : 4 + length])["tables"][0], {}, 4 + length
    for name, kind in table["columns"].items():
        offset += -offset % _ALIGNMENT
        columns[name] = np.frombuffer(pack, f"<{kind}", table["rows"], offset)
        offset += columns[name].nbytes
    return columns


def _price_table(prices: Prices) -> tuple[dict[str, object], pd.DataFrame]:
    about = {"symbol": prices.symbol, "security": asdict(prices.security), "source": prices.source}
    bars = prices.bars
    if bars["adj_close"].equals(bars["close"]):
        bars = bars.drop(columns="adj_close")
    if prices.other_columns is not None:
        bars = bars.join(prices.other_columns.add_prefix(OTHER))
    return about | {"repairs": list(map(asdict, prices.repairs))}, bars


def _pack(tables: Iterable[tuple[Mapping[str, object], pd.DataFrame]], exact: tuple[str, ...]) -> bytes:
    described, parts = [], []
    for about, frame in tables:
        columns = {"days": day_numbers(frame.index).astype("<i4")} | {
            str(name): values.to_numpy("<f8" if name in exact or str(name).startswith(OTHER) else "<f4")
            for name, values in frame.items()
            if values.count()
        }
        types = {name: values.dtype.str[1:] for name, values in columns.items()}
        described.append({"about": about, "rows": len(frame), "columns": types})
        parts += [values.tobytes() for values in columns.values()]
    header = json.dumps({"format": FORMAT, "tables": described}, separators=(",", ":")).encode()
    parts.insert(0, struct.pack("<I", len(header)) + header)
    return b"".join(part + bytes(-len(part) % _ALIGNMENT) for part in parts)
