import json
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from support import made_up_prices, run, save_csv
from tickercast.prices.read import (
    ReadOptions,
    read_file,
    read_files,
    read_frame,
    read_series,
)
from tickercast.support.errors import TickercastError

CASES = [
    case
    for name in ("reading/files.json", "cleaning.json")
    for case in json.loads((Path(__file__).parents[3] / "cases" / name).read_text(encoding="utf-8"))
]


def save(case, folder):
    folder.mkdir(exist_ok=True)
    path = folder / case.get("file", "demo.csv")
    path.write_bytes(case["text"].encode(case.get("encoding", "utf-8")))
    return path, case.get("options", {})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_shared_case(case, outcome, tmp_path):
    found = outcome(*save(case, tmp_path))
    for key, expected in case["expect"].items():
        if key == "error":
            assert expected in found.get("error", "")
        elif key == "security":
            assert expected.items() <= found["security"].items()
        elif key != "ask":
            assert found.get(key) == (pytest.approx(expected) if key == "adj_close" else expected), found


def test_both_languages_agree_on_every_detail_of_the_shared_cases(agreed, tmp_path):
    assert len(agreed([save(case, tmp_path / str(at)) for at, case in enumerate(CASES)])) == len(CASES)


def test_a_deeply_nested_page_is_refused(agreed, tmp_path):
    (tmp_path / "A.html").write_text("<table><tr><td>" * 25_000 + "</td></tr></table>" * 25_000)
    (tmp_path / "B.html").write_text("<html>" + "<div>" * 100_000)
    for found in agreed([(path, {}) for path in tmp_path.glob("*.html")]):
        assert "nested too deeply" in found["error"]


def test_a_stray_cell_is_named_and_a_far_formatted_one_is_harmless(agreed, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Date", "Close"], ["2024-02-01", 1.5], ["2024-02-02", 1.25]):
        book.active.append(row)
    book.active["BZ1048576"].number_format = "0.00"
    book.save(tmp_path / "formatted.xlsx")
    book.active["BZ1048576"] = "x"
    book.save(tmp_path / "stray.xlsx")
    formatted, stray = agreed([(tmp_path / name, {}) for name in ("formatted.xlsx", "stray.xlsx")])
    assert formatted["close"] == [1.5, 1.25]
    assert "BZ1048576" in stray["error"]


def test_the_encoding_is_told_however_late_it_first_matters(agreed, tmp_path):
    days = np.arange(4000).astype("datetime64[D]")
    text = "symbol,date,close\n" + "".join(f"{name},{day},5\n" for name in ("ABB", "Nestlé") for day in days)
    for encoding in ("cp1252", "utf-8"):
        (tmp_path / f"{encoding}.csv").write_text(text, encoding)
    found = agreed([(path, {}) for path in tmp_path.glob("*.csv")])
    assert [one["symbols"] for one in found] == [["ABB", "Nestlé"]] * 2


def test_a_workbook_is_read_past_its_notes_and_a_cut_one_is_called_damaged(agreed, tmp_path):
    book = openpyxl.Workbook()
    for _ in range(12_000):  # large parts are unpacked another way in the browser
        book.active.append(["About this export"])
    sheet = book.create_sheet("Prices")
    for row in ([], [None, "Date", "Close"], [None, datetime(2024, 2, 1), 1.234], [None, "2024-02-02", 1.25]):
        sheet.append(row)
    book.save(tmp_path / "A.xlsx")
    book.copy_worksheet(sheet).title = "Other"
    book.save(tmp_path / "two.xlsx")
    (tmp_path / "cut.xlsx").write_bytes((tmp_path / "A.xlsx").read_bytes()[:2000])

    one, two, cut = agreed([(tmp_path / name, {}) for name in ("A.xlsx", "two.xlsx", "cut.xlsx")])
    assert (one["symbols"], one["date"], one["close"]) == (["A"], ["2024-02-01", "2024-02-02"], [1.234, 1.25])
    assert two["symbols"] == ["Prices", "Other"]
    assert "damaged" in cut["error"]


@pytest.mark.parametrize("order", ["symbol", "date"])
def test_parquet_gives_each_symbol_whole_however_its_row_groups_fall(order, tmp_path):
    bars = {symbol: made_up_prices(50, seed=seed).bars for seed, symbol in enumerate(["A", "B", "NA"])}
    frame = pd.concat(bars, names=["symbol"]).reset_index().sort_values(order, kind="stable")
    frame.to_parquet(tmp_path / "many.parquet", row_group_size=40, index=False)
    book = read_file(tmp_path / "many.parquet")
    assert list(book) == list(bars)
    for symbol in bars:
        pd.testing.assert_frame_equal(book[symbol].bars, bars[symbol], check_freq=False)


def test_a_damaged_parquet_file_is_called_so(tmp_path):
    (tmp_path / "bad.parquet").write_bytes(b"PAR1 and no more")
    with pytest.raises(TickercastError, match="damaged"):
        read_file(tmp_path / "bad.parquet")


@pytest.mark.parametrize("tickers_first", [False, True])
def test_a_yfinance_frame_keeps_its_tickers_and_local_dates(tickers_first):
    bars = made_up_prices(40).bars
    one = bars.rename(columns=lambda name: name.replace("_", " ").title()).tz_localize("Europe/Berlin")
    frame = pd.concat({"SAP.DE": one, "BMW.DE": 2 * one}, axis=1)
    book = read_frame(frame if tickers_first else frame.swaplevel(axis=1))
    assert list(book) == ["SAP.DE", "BMW.DE"]
    pd.testing.assert_frame_equal(book["BMW.DE"].bars, 2 * bars, check_freq=False)


def test_a_frame_of_text_is_read_like_a_file():
    frame = pd.DataFrame({"Data": ["31/01/2024", "01/02/2024"], "Último": ["1.010,5", "1.011"]})
    assert list(read_frame(frame, ReadOptions(symbol="X"))["X"].bars["close"]) == [1010.5, 1011]


def test_one_day_files_join_into_histories(tmp_path):
    for day, close in (("310124", 11), ("300124", 10)):
        (tmp_path / f"EQ{day}.CSV").write_text(f"SC_CODE,SC_NAME,CLOSE\n1,One Ltd,{close}\n2,Two Ltd,0\n")
    book = read_files(list(tmp_path.glob("EQ*")))
    assert (book["1"].security.name, list(book["1"].bars["close"])) == ("One Ltd", [10, 11])
    with pytest.raises(TickercastError, match="2 has no closing prices"):
        book["2"]


def test_an_extra_series_may_be_negative_and_each_column_is_one(tmp_path):
    (tmp_path / "x.csv").write_text("date,mood,rate\n2024-01-01,-1,5%\n2024-02-01,0.5,4%\n")
    found = {series.name: list(series.rows["value"]) for series in read_series(tmp_path / "x.csv")}
    assert found == {"mood": [-1, 0.5], "rate": [5, 4]}


def test_a_named_encoding_overrules_the_guess(tmp_path):
    (tmp_path / "A.csv").write_text("symbol,date,close\nЖД,2024-01-30,5\n", "cp866")
    assert list(read_file(tmp_path / "A.csv", ReadOptions(encoding="cp866"))) == ["ЖД"]
    assert "no encoding named klingon" in run("clean", tmp_path / "A.csv", "--encoding", "klingon").stderr


@pytest.mark.parametrize("columns", [["date", "close"], ["date", "close", "symbol"]])
def test_a_parquet_file_of_too_many_rows_is_refused_for_that(columns, tmp_path, monkeypatch):
    monkeypatch.setattr("tickercast.prices.read.parquet.MOST_ROWS_OF_A_SYMBOL", 99)
    frame = made_up_prices(100).bars.reset_index().assign(symbol="A")
    frame[columns].to_parquet(tmp_path / "A.parquet", row_group_size=40)
    with pytest.raises(TickercastError, match="rows for one symbol"):
        read_file(tmp_path / "A.parquet")


def test_50000_rows_are_read_and_one_more_is_refused(tmp_path):
    days = np.arange(50_001).astype("datetime64[D]") - 30_000
    pd.DataFrame({"date": days, "close": 10 + np.arange(50_001) % 2}).to_csv(tmp_path / "A.csv", index=False)
    assert len(read_file(tmp_path / "A.csv", ReadOptions(as_of=str(days[-2])))["A"]) == 50_000
    with pytest.raises(TickercastError, match="50,000 rows"):
        read_file(tmp_path / "A.csv")["A"]


def test_a_file_past_2_gb_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2 * 1024**3 + 1)
    assert "limit of 2 GB" in run("clean", tmp_path / "huge.csv").stderr


def test_clean_prints_csv_and_reports_repairs_apart(tmp_path):
    (tmp_path / "A.csv").write_text("When;Foo;Bar\n02/01/2024;21;1\n03/01/2024;10,5;2\n")
    assert "--column" in run("clean", tmp_path / "A.csv").stderr
    assert "--day-first" in run("clean", tmp_path / "A.csv", "--column", "close=Foo").stderr
    result = run("clean", tmp_path / "A.csv", "--column", "close=Foo", "--day-first")
    assert result.stdout.splitlines() == [
        "date,open,high,low,close,adj_close,volume,dividends_known",
        "2024-01-02,,,,21,21,,0",
        "2024-01-03,,,,10.5,10.5,,0",
    ]
    assert "2:1 split" in result.stderr
    assert "--splits undo" in result.stderr


def test_clean_leaves_clean_prices_exactly_as_they_are(tmp_path):
    prices = made_up_prices(300)
    result = run("clean", save_csv(prices, tmp_path))
    (tmp_path / "B.csv").write_text(result.stdout)
    assert result.stderr == ""
    assert read_file(tmp_path / "B.csv")["B"].bars.equals(prices.bars)
