"""Real exports and real prices, where they are at hand."""

import pandas as pd
import pytest

from tickercast.prices.clean import clean
from tickercast.prices.read import read_file


def test_every_export_reads_as_expected_in_both_languages(market_data, agreed):
    paths = sorted((market_data / "exports").iterdir())
    found = dict(zip((path.name for path in paths), agreed([(path, {}) for path in paths]), strict=True))
    for row in pd.read_csv(market_data / "exports-expected.csv").itertuples():
        dates, closes = found[row.file]["date"], found[row.file]["close"]
        assert (len(dates), dates[0], dates[-1]) == (row.rows, row.first_date, row.last_date), row.file
        assert (closes[0], closes[-1]) == pytest.approx((row.first_close, row.last_close), rel=1e-5), row.file
    assert "weekly" in found["chinese_utf8_akshare_600519.csv"]["error"]
    assert found["yfinance_multi_ticker.csv"]["symbols"] == ["AAPL", "GOOGL", "TSLA"]
    for name, symbol, date, close in [
        ("bse_bhavcopy_EQ060521.CSV", "500002", "2021-05-06", 1381.4),
        ("nse_bhavcopy_legacy_31MAR2021.csv", "20MICRONS", "2021-03-31", 35.15),
        ("nse_bhavcopy_sec_full_20170331.csv", "20MICRONS", "2017-03-31", 35),
        ("nse_bhavcopy_udiff_20250829.csv", "SGBJUN28", "2025-08-29", 10785),
    ]:
        assert (found[name]["symbols"][0], *found[name]["date"], *found[name]["close"]) == (
            symbol,
            date,
            close,
        )


def test_long_histories_clean_alike_and_show_their_exchange(market_data, agreed):
    expected = {"AAPL": "XNYS", "ICICIBANK": "XBOM", "PETR4": "BVMF", "VALE3": "BVMF"}
    found = agreed([(market_data / f"classics/{symbol}.csv", {}) for symbol in expected])
    assert [one["calendar"] for one in found] == list(expected.values())


@pytest.mark.parametrize(
    ("file", "symbol", "repairs"),
    [
        ("classics/ICICIBANK.csv", "ICICIBANK", [("split", "2014-12-04", False)]),
        ("classics/AAPL.csv", "AAPL", []),
        ("panel/us-stocks.parquet", "OXY", []),
    ],
)
def test_splits_are_undone_and_crashes_left_alone(market_data, file, symbol, repairs):
    rows = read_file(market_data / file).raw(symbol).rows.drop(columns="adj_close", errors="ignore")
    prices = clean(symbol, rows)
    assert [
        (one.kind, one.date, one.doubtful) for one in prices.repairs if one.kind in ("split", "jump")
    ] == repairs
    assert (prices.bars["close"] / prices.bars["adj_close"]).iloc[0] == pytest.approx(5 if repairs else 1)
