"""Columns that hold no prices come with them, in both languages, and stay through the store."""

import numpy as np
import pandas as pd

import tickercast
from support import made_up_prices, run
from tickercast.prices import store
from tickercast.prices.read import read_file, read_frame


def test_both_readers_keep_numbers_of_any_sign_and_mark_and_an_average_that_starts_late(tmp_path, agreed):
    close = made_up_prices(300).bars["close"].round(2)
    table = close.to_frame().assign(
        RSI=np.arange(300) - 0.5, sma=close.rolling(250).mean().round(2), note="hold"
    )
    table.to_csv(tmp_path / "plain.csv")
    table[::-1].to_csv(tmp_path / "europe.csv", sep=";", decimal=",", na_rep="#N/A")
    for outcome in agreed([(tmp_path / name, {}) for name in ("plain.csv", "europe.csv")]):
        assert list(outcome["others"]) == ["RSI", "sma"]
        assert outcome["others"]["RSI"] == list(table["RSI"])
        assert outcome["others"]["sma"] == [None] * 249 + list(table["sma"][249:])


def test_each_symbol_has_its_own(tmp_path):
    rows = "A,2024-01-30,5,,7\nB,2024-01-30,6,40,7\nA,2024-01-31,5,55,7\n"
    (tmp_path / "x.csv").write_text(f"symbol,date,close,rsi,volume\n{rows}")
    bars = made_up_prices(5).bars[["close"]]
    wide = pd.concat({"A": bars.assign(rsi=55), "B": bars.assign(rsi=40)}, axis=1)
    for book in (
        read_file(tmp_path / "x.csv"),
        read_frame(pd.read_csv(tmp_path / "x.csv")),
        read_frame(wide),
    ):
        assert {name: {*book[name].other_columns["rsi"].dropna()} for name in book} == {"A": {55}, "B": {40}}


def test_the_store_joins_newer_rows_and_new_columns_and_as_of_cuts_them(tmp_path):
    table, file = made_up_prices(100).bars.assign(rsi=np.arange(100.0)), tmp_path / "DEMO.csv"
    for part in (table[:80], table[60:].assign(mood=-1)):
        part.to_csv(file)
        assert run("import", file).exit_code == 0
    others = store.load("DEMO").other_columns
    assert (list(others["rsi"]), others["mood"].count()) == (list(range(100)), 40)
    assert tickercast.load("DEMO", as_of=table.index[49]).other_columns.to_dict("list") == {
        "rsi": [*range(50)]
    }
