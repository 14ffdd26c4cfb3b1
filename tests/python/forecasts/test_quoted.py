"""From a price file to a forecast of the quoted price."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tickercast
from support import made_up_prices, run
from tickercast.forecasts.contract import MEDIAN, NORMAL_SCORES
from tickercast.forecasts.daily_quantiles import DailyQuantiles, joined
from tickercast.forecasts.touches import first_touch, touch_odds
from tickercast.library import only, open_files
from tickercast.prices.options import ReadOptions
from tickercast.publishing.pack import pack_recent

CASES = json.loads((Path(__file__).parents[2] / "cases" / "quoted.json").read_text())
HEADERS = {
    "both": ["Close", "Adj Close"],
    "listed": ["Close", "Dividends"],
    "closes": ["Close"],
    "adjusted": ["Adj Close"],
}


def write_case(case, folder):
    days = pd.bdate_range(case.get("since", "2021-12-01"), case.get("until", "2024-03-08"), name="Date")
    close = pd.Series(100 + np.sin(np.arange(len(days))[::-1]), days)
    cash = pd.Series(0.0, days)
    for day, amount in [
        *(CASES["quarterly"] if case["paid"] == "quarterly" else case["paid"]),
        *case.get("also", []),
    ]:
        cash[day] += amount
    adjusted = close * (1 - cash / close.shift()).fillna(1)[::-1].cumprod()[::-1].shift(-1, fill_value=1)
    day, ratio = case.get("split", [days[0], 1])
    close[day:] /= ratio
    form = case.get("form", "both")
    table = pd.DataFrame(
        {"Close": adjusted if form == "listed" else close, "Adj Close": adjusted / ratio, "Dividends": cash}
    )
    file = folder / f"{case.get('symbol', 'DEMO')}.csv"
    table[HEADERS[form]].round(case.get("decimals", 6)).to_csv(file)
    return file


@pytest.fixture
def payer(tmp_path):
    return write_case({"paid": "quarterly"}, tmp_path)


@pytest.mark.parametrize("case", CASES["dividends"], ids=lambda case: case["name"])
def test_the_cases_shared_with_the_browser_hold(case, tmp_path):
    given = {"spot": case.get("spot"), "dividend_yield": case.get("dividendYield"), "as_of": case.get("asOf")}
    [made] = tickercast.forecast(write_case(case, tmp_path), "walk", 252, **given).values()
    dividends, expected = made.dividends, case["expect"]

    assert dividends.basis == expected["basis"]
    assert dividends.yearly_yield * made.start == pytest.approx(expected["year"], rel=0.02)
    assert [paid.date for paid in dividends.coming][: len(expected["next"]) or None] == expected["next"]
    assert -made.quantiles[0, -1, MEDIAN] * made.start == pytest.approx(
        expected.get("off", expected["year"]), rel=0.04
    )
    assert made.total_returns[0, :, MEDIAN] == pytest.approx(0)


@pytest.mark.parametrize("form", HEADERS)
@pytest.mark.parametrize("paid", ["quarterly", []])
def test_cleaned_prices_read_back_with_their_dividends_and_unit(tmp_path, form, paid):
    file, cleaned = write_case({"paid": paid, "form": form, "symbol": "1234.T"}, tmp_path), tmp_path / "a.csv"
    cleaned.write_text(run("clean", file).stdout)
    given, again = tickercast.load(file), tickercast.load(cleaned)

    assert again.security.dividends == given.security.dividends
    assert (again.security.currency, again.security.lot) == ("JPY", 100)
    assert run("clean", cleaned).stdout == cleaned.read_text()
    # A frame has only the bars, so it may say less, but nothing else.
    from_frame = tickercast.load(given.to_frame()).security.dividends
    assert from_frame == (None if form == "listed" and paid else given.security.dividends)


def test_adjusted_closes_that_are_joined_on_keep_the_dividends(payer, tmp_path):
    later = tmp_path / "later.csv"
    rows = pd.read_csv(payer)
    rows[["Date", "Adj Close"]].rename(columns={"Adj Close": "Close"}).to_csv(later, index=False)
    rows[:-1].to_csv(payer, index=False)
    run("import", payer)
    run("import", later)

    [made] = tickercast.forecast("DEMO", "walk").values()
    assert (str(made.prices.dates[-1].date()), made.dividends.basis) == ("2024-03-08", "known")
    assert made.dividends.yearly_yield == pytest.approx(0.022, abs=1e-4)


def test_a_dividend_is_a_drop_on_its_day(payer):
    table = tickercast.forecast(payer, "walk", 60).to_frame().set_index("date")

    assert table.loc["2024-05-09", ["q0.5", "dividends"]].tolist() == pytest.approx([100, 0])
    assert table.loc["2024-05-10", ["q0.5", "dividends"]].tolist() == pytest.approx([99.45, 0.55], abs=0.002)


def paths_with(dividend, on, days, **_):
    ahead = np.arange(1, days + 1)
    paid = dividend * np.isin(ahead, on).astype(float)
    quantiles = 0.0126 * np.sqrt(ahead)[:, None] * NORMAL_SCORES - paid.cumsum()[:, None] / 100
    slippages = np.full((1, days), 0.68 * 0.0126)
    return DailyQuantiles(np.array([100.0]), np.array([True]), quantiles[None], slippages, paid[None])


@pytest.mark.parametrize(
    "case", CASES["touches"]["cases"], ids=lambda case: f"{case['dividend']} on {case['on']}"
)
def test_touches_and_losses_follow_a_dividend_early_or_late(case):
    daily = paths_with(**case)
    first = first_touch(daily, np.array([96.0]), np.array([104.0]))

    assert touch_odds(daily, np.array([[96], [104]]))[:, 0] == pytest.approx(case["touched"], abs=0.03)
    assert first.stop == pytest.approx(case["stopFirst"], abs=0.03)
    assert 100 - first.fills - first.dividends == pytest.approx(case["loss"], abs=0.35)


def test_a_symbols_touches_are_the_same_beside_others_with_more_or_fewer_dividends():
    several = [paths_with(2, on, 20) for on in ([], [1], [4, 11, 20])]
    alone = [touch_odds(daily, np.array([96]))[0] for daily in several]

    assert touch_odds(joined(several), np.full(3, 96)) == pytest.approx(alone, abs=1e-6)


def test_the_answer_says_which_yield_it_used_or_that_it_knows_none(payer, tmp_path):
    (tmp_path / "closes").mkdir()
    closes = write_case({"paid": [], "form": "closes"}, tmp_path / "closes")

    assert "2.20%" in run("forecast", payer, "--model", "walk").stdout
    assert "3.00%" in run("forecast", payer, "--model", "walk", "--dividend-yield", "3%").stdout
    assert "--dividend-yield" in run("forecast", closes, "--model", "walk").stdout
    assert "--dividend-yield" in run("forecast", closes, "--model", "walk", "--format", "csv").stderr


@pytest.mark.parametrize("columns", [["close", "adj_close"], ["close"]])
@pytest.mark.parametrize("last", ["2024-03-08", "2024-02-28"])
def test_a_cash_fund_stays_where_it_is_quoted(columns, last):
    days = pd.bdate_range("2022-01-03", last, name="date")
    close = pd.Series(100.0, days) + 0.02 * pd.Series(1, days).groupby(days.to_period("M")).cumcount()
    fund = pd.DataFrame({"close": close, "adj_close": close.iloc[-1] * 1.0002 ** np.arange(1 - len(days), 1)})

    table = tickercast.forecast(fund[columns], horizon=252).to_frame()

    assert table["q0.5"].between(99, 101.4).all()
    assert table["dividends"].iloc[-1] == pytest.approx(5.2, abs=0.5)


def test_a_short_pays_the_dividends_that_a_long_receives(payer):
    def plan(stop, target, **given):
        return tickercast.trade(payer, stop, target, horizon=252, model="walk", **given).to_frame().iloc[0]

    short, long, unpaid = plan(110, 90), plan(90, 110), plan(110, 90, dividend_yield=0)

    assert short["p_target_first"] > unpaid["p_target_first"]
    assert short["loss_if_stopped"] - unpaid["loss_if_stopped"] == pytest.approx(0.9, abs=0.6)
    assert long["loss_if_stopped"] < unpaid["loss_if_stopped"]


def test_dividends_survive_the_store_and_a_join_with_closes_alone(payer, tmp_path):
    newer = tmp_path / "newer.csv"
    pd.read_csv(write_case({"paid": "quarterly"}, tmp_path)).tail(9)[["Date", "Close"]].to_csv(
        newer, index=False
    )
    pd.read_csv(payer).iloc[:-3].to_csv(payer, index=False)
    for file in (payer, newer):
        assert run("import", file, "--symbol", "DEMO").exit_code == 0

    made = tickercast.forecast("DEMO", "walk")["DEMO"]

    assert (str(made.prices.dates[-1].date()), made.dividends.coming[0].date) == ("2024-03-08", "2024-05-10")


def test_a_short_pack_carries_the_dividends_of_its_rows(payer):
    pack = pack_recent([only(open_files([payer], ReadOptions()))], rows=130)

    [table] = json.loads(pack[4 : 4 + int.from_bytes(pack[:4], "little")])["tables"]

    assert [list(paid.values()) for paid in table["about"]["security"]["dividends"]] == CASES["quarterly"][
        -2:
    ]


def test_a_few_adjusted_rows_dont_show_that_a_long_history_paid_nothing(tmp_path):
    closes = made_up_prices(600).bars[["close"]]
    for name, rows in {
        "long": closes.iloc[:-3],
        "short": closes.tail(9).assign(adj_close=closes["close"]),
    }.items():
        rows.to_csv(tmp_path / f"{name}.csv")
        assert run("import", tmp_path / f"{name}.csv", "--symbol", "DEMO").exit_code == 0

    assert tickercast.forecast("DEMO", "walk")["DEMO"].dividends.basis == "unknown"


@pytest.mark.parametrize("spot", [None, 97])
def test_the_judge_puts_a_saved_forecasts_dividends_back(payer, tmp_path, spot):
    def scored(dividend_yield):
        options = ["--as-of", "2023-10-02", "--horizon", "60", "--dividend-yield", dividend_yield]
        text = run(
            "forecast", payer, "--model", "walk", "--format", "csv", *options, *["--spot", "97"] * bool(spot)
        ).stdout
        (tmp_path / "saved.csv").write_text(text)
        result = tickercast.backtest(payer, tmp_path / "saved.csv", horizons=[60])
        return pd.read_csv(io.StringIO(text))["q0.5"].iloc[-1], result

    (high, plain), (low, paying) = scored("0%"), scored("20%")

    assert low < 0.97 * high
    pd.testing.assert_frame_equal(paying.to_frame(), plain.to_frame(), rtol=1e-5)
    assert ("spot" in repr(paying)) == bool(spot)
