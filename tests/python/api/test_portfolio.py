"""`portfolio`, in Python and as a command. tests/browser/portfolio sets it beside the site."""

import io
from dataclasses import replace

import pandas as pd
import pytest

import tickercast
from support import made_up_prices, run, save_csv
from tickercast import TickercastError
from tickercast.prices import store


def priced(symbol, currency="USD", seed=0, rows=300, **facts):
    return made_up_prices(rows, symbol, seed, "2021-01-04").with_security(currency=currency, **facts)


def last(prices):
    return prices.last_closes[-1]


def values_of(*arguments, **options):
    return tickercast.portfolio(*arguments, model="walk", **options).holdings["value"].dropna().to_dict()


def test_one_holding_has_its_own_forecast_in_total_return_and_cash_adds_no_risk():
    own = priced("KO")
    report = tickercast.portfolio({"ko": 10, "Cash (USD)": 500}, own, 7)
    table = report.to_frame().set_index(["horizon", "symbol"])
    expected = tickercast.forecast(own, horizon=7, dividend_yield=0).to_frame().iloc[-1]
    levels = ["q0.01", "q0.1", "q0.5", "q0.99"]
    assert list(table.loc[(7, "Total"), levels]) == pytest.approx(list(500 + 10 * expected[levels]), rel=1e-4)
    assert table.loc[7, "risk_share"].tolist() == [1, pytest.approx(1), 0]
    assert list(table.index.unique("horizon")) == [1, 5, 7, 20, 60, 120, 250, 252]
    assert list(report.crashes) == ["start", "end", "Total", "ko", "Cash (USD)"]
    assert (report.crashes["Total"] < 0).all()


def test_pence_are_hundredths_and_each_rate_comes_from_a_series_or_the_user():
    london, rate = priced("VOD.L", "GBp", 1), priced("GBPUSD=X", seed=2)
    holdings, prices = {"KO": -3, "VOD.L": 1000, "cash EUR": 50}, [priced("KO"), london]
    values = values_of(holdings, [*prices, rate], rates={"EUR/GBP": 0.8, "GBP/USD": 9})
    assert values["VOD.L"] == pytest.approx(10 * last(london) * last(rate))
    assert values["KO"] == pytest.approx(-3 * last(prices[0]))
    in_pounds = values_of(holdings, prices, total_in="gbp", rates=["EUR/GBP=0.8", "GBP/USD=1.25"])
    assert in_pounds == pytest.approx(
        {"KO": values["KO"] / 1.25, "VOD.L": 10 * last(london), "Cash (EUR)": 40}
    )


def test_whatever_is_left_out_is_named_with_its_reason():
    prices = [priced("KO"), priced("SAP.DE", "EUR"), priced("WHO", ""), priced("AAL"), priced("NEW", rows=20)]
    old = replace(priced("OLD"), bars=made_up_prices(100, start="2010-01-04").bars)
    symbols = ["KO", "AAL", "SAP.DE", "WHO", "NEW", "OLD", "<b>", "cash"]
    holdings = pd.DataFrame({"symbol": symbols, "quantity": 2, "currency": ["", "GBP", *[""] * 6]})
    report = tickercast.portfolio(holdings, [*prices, old, priced("PEP")], model="walk")
    assert report.total == pytest.approx(2 * last(prices[0]))
    reasons = {
        "<b>": "no prices",
        "AAL": "no prices",
        "NEW": "no prices",
        "OLD": "fewer than 30",
        "SAP.DE": "no exchange rate",
        "WHO": "currency is unknown",
    }
    assert report.left_out == [*reasons, "Cash (no currency)"]
    assert all(reason in report.holdings["note"][symbol] for symbol, reason in reasons.items())
    assert all(f"\n{symbol}: Left out" in repr(report) for symbol in report.left_out)
    assert "<table" in report._repr_html_()
    assert "<b>" not in report._repr_html_()
    with pytest.raises(TickercastError, match=r"No holding .* NEW"):
        tickercast.portfolio({"NEW": 1}, prices)


@pytest.mark.parametrize(
    ("column", "stated", "worth"),
    [("currency", "USD", 1), ("currency", "GBX", 0.02), ("currency", "GBP", None), ("priced_in", "GBP", 2)],
)
def test_the_unit_of_bare_prices_is_never_assumed(column, stated, worth):
    bare = priced("BARE", "")
    holdings = pd.DataFrame({"symbol": ["BARE", "Cash (USD)"], "quantity": 1, column: [stated, ""]})
    value = values_of(holdings, bare, total_in="USD", rates="GBP/USD=2").get("BARE")
    assert value == (worth and pytest.approx(worth * last(bare)))


def test_all_are_valued_on_the_last_shared_day_for_shares_as_they_are_today():
    split, ended = priced("SPLIT", seed=1), priced("ENDED", rows=250)
    split.bars.iloc[:280, :4] *= 2
    report = tickercast.portfolio({"SPLIT": 1, "ENDED": 1}, [split, ended], model="walk")
    assert report.holdings["value"]["SPLIT"] == pytest.approx(split.bars["adj_close"].iloc[249])
    assert set(report.to_frame()["origin"]) == {ended.dates[-1]}
    assert "newer prices of ENDED" in report.notes[-1]


def test_the_order_of_the_rows_changes_no_figure():
    prices = [priced("KO"), priced("BARE", "", 1), priced("SAP.DE", "EUR", 2)]
    rows = [("KO", 5, ""), ("BARE", 100, ""), ("cash", 9, "EUR"), ("SAP.DE", -1, ""), ("BARE", 50, "GBX")]
    forward, backward = (
        tickercast.portfolio(
            pd.DataFrame(some, columns=["symbol", "quantity", "currency"]),
            prices,
            model="walk",
            total_in="USD",
            rates="EUR/USD=1.1 GBP/USD=2",
        ).to_frame()
        for some in (rows, rows[::-1])
    )
    pd.testing.assert_frame_equal(forward, backward)
    assert forward.set_index("symbol")["value"]["BARE"].iloc[0] == pytest.approx(3 * last(prices[1]))


def test_a_label_takes_the_prices_of_its_whole_name_before_those_of_its_symbol():
    prices = [priced(name, seed=seed) for seed, name in enumerate(["Fund", "Fund (2)", "KO"])]
    values = values_of({"Fund": 1, "Fund (2)": 1, "Fund (Acc)": 1, "KO (USD)": 1}, prices)
    assert values == pytest.approx(
        dict(zip(["Fund", "Fund (2)", "KO (USD)"], map(last, prices), strict=True))
    )


@pytest.mark.parametrize(("rates", "worth"), [("", 1), ("USDT/USD=0.9", 0.9), ("USD/USDT=1.25", 0.8)])
def test_a_dollar_coin_is_worth_a_dollar_until_a_rate_is_given(rates, worth):
    coin = priced("ETH-USDT", "USDT")
    values = values_of({"ETH-USDT": 2, "Cash (USDC)": 50}, coin, total_in="EUR", rates=f"EUR/USD=2 {rates}")
    assert values == pytest.approx({"ETH-USDT": worth * last(coin), "Cash (USDC)": 25})


def test_cash_alone_has_only_its_currencys_risk():
    assert tickercast.portfolio({"Cash (USD)": 100}).to_frame()["var99"].max() == 0
    foreign = tickercast.portfolio({"Cash (EUR)": 100}, horizon=252, total_in="USD", rates="EUR/USD=1")
    assert foreign.to_frame()["var95"].iloc[-2] == pytest.approx(15.2, abs=0.1)  # 10% a year


def test_the_command_takes_files_before_the_store_and_fails_if_a_holding_is_left_out(tmp_path):
    stored, newer = priced("BRK-B"), priced("KO", seed=1)
    store.save(stored)
    store.save(priced("KO", seed=2))
    holdings = tmp_path / "mine.csv"
    holdings.write_text("symbol,quantity,currency\nbrk.b,1\nKO,1,USD\n")
    asked = ["portfolio", holdings, "--prices", save_csv(newer, tmp_path), "--as-of", f"{newer.dates[-5]:%F}"]
    result = run(*asked, "--format", "csv")
    assert result.exit_code == 0
    closes = [prices.bars["close"].iloc[-5] for prices in (stored, newer)]
    assert pd.read_csv(io.StringIO(result.stdout))["value"][:3].tolist() == pytest.approx(
        [sum(closes), *closes]
    )
    holdings.write_text("symbol,quantity\nbrk.b,1\ncash EUR,5\n")
    result = run(*asked)
    assert result.exit_code == 1
    assert "without Cash (EUR)" in result.stdout
    assert "--rate EUR/USD=" in result.stdout
    assert "--total-in" in run("portfolio", holdings, "--currency", "EUR").stderr
