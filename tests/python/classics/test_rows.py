from datetime import date

import pytest

from support import made_up_prices
from tickercast.classics.recipes import RECIPES
from tickercast.classics.rows import choose_rows


@pytest.mark.parametrize(
    ("symbol", "begins", "start", "end", "first", "last", "reason"),
    [
        ("DEMO", "2018-01-02", None, None, "2019-04-30", "2020-04-29", "the recipe's dates"),
        ("DEMO", "2019-05-02", None, None, "2019-05-02", "2020-04-29", "the recipe's dates"),
        ("TSLA", "2019-08-01", None, None, "2019-08-01", "2020-04-29", "as much of the recipe's dates"),
        ("DEMO", "2019-08-01", None, None, "2021-04-19", "2022-04-06", "the latest"),
        ("TSLA", "2020-04-01", None, None, "2021-12-17", "2022-12-06", "the latest"),
        ("TSLA", "2018-01-02", "2018-02-01", "2018-06-29", "2018-02-01", "2018-06-29", "the dates asked for"),
        ("TSLA", "2018-01-02", "2019-01-01", None, "2019-01-01", "2020-09-07", "the dates asked for"),
        ("TSLA", "2018-01-02", None, "2019-12-31", "2019-01-11", "2019-12-31", "up to the date asked for"),
    ],
)
def test_a_recipe_takes_its_own_dates_where_it_can_and_says_why(
    symbol, begins, start, end, first, last, reason
):
    prices = made_up_prices(700, symbol, start=begins)
    days = (day and date.fromisoformat(day) for day in (start, end))
    rows, said = choose_rows(prices, RECIPES["conv-lstm"], *days)
    assert [str(day.date()) for day in rows.dates[[0, -1]]] == [first, last]
    assert reason in said
