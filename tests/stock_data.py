"""The keyless data set of US stocks on loopback, in its documented form, with a second host for its files."""

import io
import json
import re
from decimal import Decimal

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from fakes import FakeServer, reply

ROOT = "/datasets/owner/prices/resolve/main/"
CORS = {"Access-Control-Allow-Origin": "*"}
MONEY = pa.decimal128(16, 4)
COLUMNS = {
    "stock_prices": dict.fromkeys(["open", "close", "high", "low"], MONEY) | {"volume": pa.int64()},
    "stock_dividend_events": {"amount": MONEY},
    "stock_split_events": {"split_factor": pa.string()},
}


def parquet_of(by_symbol, types, **options):
    """`by_symbol` has a frame by date for each symbol."""
    rows = pd.concat(by_symbol).sort_index()
    columns = {
        "symbol": rows.index.get_level_values(0).tolist(),
        "report_date": pd.DatetimeIndex(rows.index.get_level_values(1)).strftime("%F").tolist(),
    }
    for name, kind in types.items():
        values = [Decimal(f"{value:.4f}") for value in rows[name]] if kind == MONEY else rows[name]
        columns[name] = pa.array(values, kind)
    parquet.write_table(pa.table(columns), content := io.BytesIO(), **options)
    return content.getvalue()


class FakeFileHost(FakeServer):
    variable = "FAKE_FILE_HOST"

    def __init__(self):
        super().__init__()
        self.files, self.sent, self.honours_ranges = {}, 0, True

    def otherwise(self, path):
        content = self.files[path.strip("/")]

        def answer(request):
            wanted = re.fullmatch(r"bytes=(\d+)-(\d+)", request.headers.get("Range", ""))
            if not (wanted and self.honours_ranges):
                return reply(content, 200, CORS)
            part = content[int(wanted[1]) : int(wanted[2]) + 1]
            self.sent += len(part)
            return reply(part, 206 if part else 416, CORS)

        return answer


class FakeStockData(FakeServer):
    """It answers no preflight, so a request that needs one fails."""

    variable = "FAKE_STOCK_DATA"

    def __init__(self, file_host):
        super().__init__()
        self.file_host, self.folder = file_host, f"{self.address}{ROOT}data/US"

    def rewrite(self, prices, dividends, splits, *, updates_spec=True, **options):
        """`dividends` and `splits` are {symbol: {date: value}}. `options` are pyarrow's, for the prices."""
        events = [
            {symbol: pd.Series(values, name=column).to_frame() for symbol, values in by_symbol.items()}
            for by_symbol, column in [(dividends, "amount"), (splits, "split_factor")]
        ]
        files = self.file_host.files
        for (name, types), table in zip(COLUMNS.items(), [prices, *events], strict=True):
            files[f"{name}.parquet"] = parquet_of(table, types, **(options if table is prices else {}))
            moved = CORS | {"Location": f"{self.file_host.address}/{name}.parquet?signature=1"}
            self.replies[f"{ROOT}data/US/{name}.parquet"] = reply("", 302, moved)
        if updates_spec:
            index = {f"US/{name}": {"file_size": len(content)} for name, content in files.items()}
            spec = {"update_time": str(hash(tuple(files.values()))), "footer_index": index}
            self.replies[f"{ROOT}spec.json"] = reply(json.dumps(spec), 200, CORS)
