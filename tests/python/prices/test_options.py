from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

import tickercast
from support import made_up_prices
from tickercast.prices.options import ReadKeywords, ReadOptions
from tickercast.settings import Settings, TrainKeywords

FIFTH = ["2018-01-05", "20180105", 20180105, " 2018/1/5", "2018-01-05T23:00:00-05:00", date(2018, 1, 5)]
FIFTH += [datetime(2018, 1, 5, 12), np.datetime64("2018-01-05"), pd.Timestamp("2018-01-05", tz="Asia/Tokyo")]
WRONG = {
    "as_of": [
        "",
        "2018",
        2018,
        "2018-01",
        "01/05/2018",
        "2018-02-30",
        "yesterday",
        pd.NaT,
        1515110400,
        False,
    ],
    "splits": ["no", "Keep", None, False, ["keep"]],
    "day_first": ["no", "False", 2],
    "decimal": ["comma", ""],
    "columns": ["close", ["close"], {"close": None}, {"close": 1.5}, {"close": True}],
    "symbol": [" ", ["A"], True],
    "join": ["yes"],
}


@pytest.mark.parametrize("as_of", FIFTH, ids=repr)
def test_a_date_cuts_the_rows_however_it_is_written(as_of):
    prices = made_up_prices(10)
    for given in (prices, prices.bars):
        assert tickercast.load(given, as_of=as_of).dates[-1] == pd.Timestamp("2018-01-05")


@pytest.mark.parametrize("option", WRONG)
def test_an_option_that_cannot_be_read_is_refused_by_name(option):
    for value in WRONG[option]:
        with pytest.raises(tickercast.TickercastError, match=f"`{option}` must be"):
            ReadOptions(**{option: value})


def test_a_symbol_may_be_a_number():
    assert ReadOptions(symbol=500002).symbol == "500002"


def test_the_typed_keywords_are_the_options():
    reading = ReadOptions.__dataclass_fields__.keys()
    assert ReadKeywords.__annotations__.keys() == reading
    assert TrainKeywords.__annotations__.keys() == reading | Settings.__dataclass_fields__.keys()
