"""The portfolio, as an investor uses it."""

import io
import re
import signal
import subprocess
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from fakes import FakeYahoo
from support import made_up_prices, run

MARKUP = "<img src=x onerror=alert(1)>"
BROKER = f"""Depotübersicht vom 28.12.2022

Bezeichnung;Kürzel;Stück;Kurs;Währung;Wert
Apple Inc.;AAPL;1.000;126,04;USD;126.040,00
Apple Inc.;AAPL;0,5;126,04;USD;63,02
JPMorgan;JPM;-25;132,46;USD;-3.311,50
Coca-Cola Co;US1912161007;200;63,57;USD;12.714,00
{MARKUP};=1+1;3;10,00;USD;30,00
@fund;{MARKUP};4;10,00;USD;40,00
Guthaben;;;;USD;2.410,11
Summe;;;;;137.985,63
"""


def add(page, symbol, shares):
    page.get_by_role("form", name="Add a holding").get_by_label("Symbol").fill(symbol)
    page.keyboard.press("Tab")
    page.keyboard.type(str(shares))
    page.keyboard.press("Enter")


def import_text(page, text):
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("Import holdings").set_input_files(file)


def paste(page, text):
    page.get_by_role("button", name="Paste a list").click()
    page.get_by_role("dialog").get_by_role("textbox").fill(text)
    page.get_by_role("button", name="Use these holdings").click()


def row(page, symbol):
    return page.get_by_role("region", name="Holdings", exact=True).get_by_role("row", name=symbol)


def assert_the_command_agrees(table, exported, folder):
    """From the site's export, `portfolio` writes the CSV that the site did."""
    (folder / "export.csv").write_text(exported, encoding="utf-8")
    own = pd.read_csv(io.StringIO(run("portfolio", folder / "export.csv", "--format", "csv").stdout))
    assert own["note"].isna().equals(table["note"].isna())
    pd.testing.assert_frame_equal(own.drop(columns="note"), table.drop(columns="note"), rtol=0.005, atol=1e-4)


@pytest.fixture
def figures(page, saved):
    """The 20-day rows of the saved CSV, by symbol."""
    return lambda: pd.read_csv(saved(page)).query("horizon == 20").set_index("symbol")


def test_one_holding_has_its_own_forecast_and_a_second_spreads_the_risk(page, site, saved, figures):
    page.goto(f"{site}#/forecast?symbol=KO&from=sample")
    own = pd.read_csv(saved(page)).iloc[-1]
    page.get_by_role("link", name="Portfolio").click()
    add(page, "ko", "1,000")
    alone = figures().loc["Total"]
    levels = ["q0.01", "q0.1", "q0.5", "q0.9", "q0.99"]
    assert list(alone[levels]) == pytest.approx(list(1000 * own[levels]), rel=1e-4)
    assert alone["var95"] == pytest.approx(1000 * (own["origin_close"] - own["q0.05"]), rel=1e-3)
    page.get_by_role("button", name="Month", exact=True).press("Enter")
    expect(page.locator("dd").first).to_have_text(f"${alone['q0.1']:,.0f} to ${alone['q0.9']:,.0f}")

    add(page, "XOM", "none")
    expect(page.get_by_role("alert")).to_contain_text("“none” is not a number")
    add(page, "XOM", 100)
    expect(row(page, "XOM")).to_contain_text("%")
    both = figures()
    assert both["risk_share"][["KO", "XOM"]].sum() == pytest.approx(1)
    assert both["es95"]["KO"] < alone["es95"] < both["es95"]["Total"]

    page.get_by_label("Any date").fill("2023-06-30")
    expect(page.get_by_role("heading", name="If it goes badly by 30 Jun 2023")).to_be_visible()
    assert sorted(set(pd.read_csv(saved(page))["horizon"])) == [1, 5, 20, 60, 120, 126, 250, 252]
    page.get_by_role("button", name="Edit XOM").press("Enter")
    page.get_by_role("dialog").get_by_label("Sold short").press("Space")
    page.get_by_role("button", name="Save").press("Enter")
    expect(row(page, "XOM")).to_contain_text("Short")
    expect(page.get_by_role("button", name="Edit XOM")).to_be_focused()
    value = figures()["value"]
    assert value["XOM"] == -both["value"]["XOM"]
    expect(row(page, "XOM")).to_contain_text(f"−{-value['XOM'] / value['Total']:.0%} of value")
    page.get_by_role("button", name="Edit XOM").press("Enter")
    page.get_by_role("button", name="Remove").press("Enter")
    expect(row(page, "XOM")).to_have_count(0)
    assert figures().loc["Total"].equals(alone)
    add(page, "KO", -1000)
    expect(row(page, "KO")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(row(page, "KO")).to_contain_text("1,000 ×")


def test_a_crash_is_replayed_and_a_trade_and_a_mix_are_tried_then_kept(page, site, saved, figures, axe):
    page.goto(f"{site}#/portfolio")
    paste(page, "JPM 100\nAAPL 100")
    saved_total = figures().loc["Total"]
    page.get_by_role("button", name="2020 crash").click()
    expect(page.get_by_role("dialog").get_by_role("row", name="JPM")).to_contain_text("−43%")
    page.keyboard.press("Escape")
    page.get_by_label("Chance of being down by").fill("95%")
    expect(page.get_by_text("under 1%")).to_have_count(2)
    page.get_by_label("Chance of reaching a total of").fill("900%")
    expect(page.get_by_text("under 1%")).to_have_count(4)

    trial = page.get_by_role("region", name="What if")
    trial.get_by_role("button", name="Swap").click()
    trial.get_by_role("slider").fill("100")
    expect(trial.get_by_role("row", name="Of which cash")).to_contain_text("$12,958")
    trial.get_by_label("Buy", exact=True).fill("ko")
    expect(trial).to_contain_text("Buys 206 shares")
    before, after = trial.get_by_role("row", name="2008 crisis").get_by_role("cell").all_inner_texts()
    assert before != after
    assert figures().loc["Total"].equals(saved_total)
    expect(trial.get_by_role("row", name=re.compile(r"worst stretch of \d{4} to 2022"))).to_be_visible()
    assert axe(page) == []

    trial.get_by_role("button", name="Keep it").click()
    expect(page.get_by_role("button", name="2008 crisis")).to_contain_text(after)
    assert figures()["value"]["Total"] == pytest.approx(saved_total["value"], abs=0.01)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="2008 crisis")).to_contain_text(before)

    page.get_by_role("button", name="Month", exact=True).click()
    page.get_by_role("button", name="Try another mix").click()
    trial.get_by_label("Target weight of AAPL").fill("80")
    expect(trial).to_contain_text("of new money")
    trial.get_by_role("button", name="Fit the others to 100%").click()
    expect(trial.get_by_label("Target weight of JPM")).to_have_value("20")
    trial.get_by_label("Bring in another symbol").fill("ko")
    trial.get_by_role("button", name="Add to the mix").click()
    trial.get_by_role("button", name="Equal risk").click()
    expect(trial.get_by_role("heading", name="3 trades")).to_be_visible()
    trades = pd.read_csv(saved(page, "Download trades")).set_index("symbol")
    after = trial.get_by_role("row", name="2008 crisis").get_by_role("cell").last.inner_text()
    assert axe(page) == []
    trial.get_by_role("button", name="Keep it").click()
    expect(page.get_by_role("button", name="2008 crisis")).to_contain_text(after)
    kept = figures()
    assert kept["quantity"][trades.index].to_dict() == trades["quantity_after"].to_dict()
    assert list(kept["risk_share"][trades.index]) == pytest.approx([1 / 3] * 3, abs=0.015)
    assert kept["value"]["Cash (USD)"] == pytest.approx(-trades["cost"].sum(), abs=0.02)


def test_a_brokers_file_is_read_kept_exported_and_deleted_on_a_phone(new_page, site, saved, axe):
    page = new_page(viewport={"width": 375, "height": 700}, color_scheme="dark")
    page.goto(f"{site}#/portfolio")
    import_text(page, BROKER)
    expect(page.get_by_text("Imported 6 holdings. Added up the lots of AAPL. Skipped 1 row")).to_be_visible()
    page.get_by_role("button", name="Use KO").click()
    expect(page.get_by_text("These figures leave out")).to_contain_text(f"leave out {MARKUP}, =1+1.")
    expect(row(page, "AAPL")).to_contain_text("1,000.5 ×")
    assert page.locator("main img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert axe(page) == []

    report = saved(page).read_text(encoding="utf-8")
    table = pd.read_csv(saved(page)).query("horizon == 1").set_index("symbol")
    assert table["value"]["Total"] == pytest.approx(table["value"][["AAPL", "JPM", "KO"]].sum() + 2410.11)
    assert table["note"]["'=1+1"] == "Left out: no prices"

    page.get_by_role("link", name="Your data").click()
    page.reload()
    exported = saved(page, "Export holdings").read_text(encoding="utf-8")
    assert "'=1+1,3," in exported
    assert ",'@fund," in exported
    page.get_by_role("button", name="Delete holdings").click()
    page.get_by_role("link", name="Portfolio").click()
    expect(page.get_by_role("button", name="Try an example")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Try an example")).to_be_visible()

    import_text(page, exported)
    assert saved(page).read_text(encoding="utf-8") == report


def test_an_unclear_file_is_asked_about_and_a_wrong_one_changes_nothing(page, site, axe, tmp_path):
    page.goto(f"{site}#/portfolio")
    page.get_by_role("button", name="Try an example").click()
    expect(page.get_by_text("are old samples")).to_be_visible()
    assert axe(page) == []
    import_text(page, "Symbol,Action,Quantity\nKO,Buy,5\nKO,Sell,2\n")
    expect(page.get_by_role("alert")).to_contain_text("mine.csv lists trades")

    import_text(page, "Mine;Count\nKO;1.250\n")
    page.get_by_label("Column of symbols").select_option(label="Mine: KO")
    page.get_by_label("Column of shares").select_option(label="Count: 1.250")
    page.get_by_role("dialog").get_by_role("button", name="Import").click()
    page.get_by_role("button", name="1250: the mark separates thousands").click()
    page.get_by_role("button", name="Add to them").click()
    expect(row(page, "KO")).to_contain_text("1,310 ×")
    expect(page.get_by_role("heading", name="5 holdings")).to_be_visible()

    paste(page, "JNJ 4\nMSFT 2\nKO $500")
    expect(page.get_by_role("dialog")).to_contain_text("in money or percent, not shares: KO")
    page.get_by_role("button", name="Replace them").click()
    expect(page.locator(".holdings tbody a")).to_have_count(2)
    page.get_by_role("button", name="Undo").click()
    expect(row(page, "KO")).to_contain_text("1,310 ×")
    expect(row(page, "JNJ")).to_have_count(0)

    held = pd.DataFrame({"Symbol": ["KO", "XOM"], "Units": [1.125, 3]})
    with pd.ExcelWriter(tmp_path / "tabs.xlsx") as workbook:
        for tab, rows in {"Drinks": held[:1], "Oil": held[1:], "Combined": held}.items():
            rows.to_excel(workbook, sheet_name=tab, index=False, startrow=2)
    page.get_by_label("Import holdings").set_input_files(tmp_path / "tabs.xlsx")
    page.get_by_role("button", name="Replace them").click()
    expect(page.get_by_text("Skipped a tab that repeats")).to_be_visible()
    expect(row(page, "KO")).to_contain_text("1.125 ×")


def test_currencies_and_dates_are_never_mixed_in_silence_even_offline(new_page, publish, saved, tmp_path):
    def priced(symbol, currency, rows=400, **options):
        """Each splits two for one after its 380th day, which is after ANY's last."""
        prices = made_up_prices(rows, symbol, len(symbol), **options)
        bars = prices.bars[["close", "adj_close"]].assign(currency=currency)
        if rows > 380:
            bars.loc[bars.index[:380], "close"] *= 2
        bars.to_csv(tmp_path / f"{symbol}.csv")
        assert run("import", tmp_path / f"{symbol}.csv").exit_code == 0
        return bars["adj_close"]

    closes = {
        "US": priced("US", "USD"),
        "VOD.L": priced("VOD.L", "GBp"),
        "ANY": priced("ANY", "", rows=350),
        "LATE": priced("LATE", "USD", rows=100, start="2021-01-04"),
    }
    page = new_page(service_workers="allow")
    host = publish(*closes)
    page.goto(host.url)
    page.get_by_text("Ready offline").wait_for()
    host.stop()
    page.goto("about:blank")
    page.goto(f"{host.url}#/portfolio")

    def total():
        return pd.read_csv(saved(page)).iloc[0][["origin", "currency", "value"]].tolist()

    def expected(day, currency, **shares):
        value = sum(count * closes[symbol.replace("_", ".")][day] for symbol, count in shares.items())
        return [f"{day:%Y-%m-%d}", currency, pytest.approx(value, rel=1e-5)]

    paste(page, "US 10")
    trial = page.get_by_role("region", name="What if")
    trial.get_by_role("button", name="Swap").click()
    trial.get_by_label("Buy", exact=True).fill("ANY")
    trial.get_by_role("button", name="Confirm").click()
    expect(trial).to_contain_text("Buys ")
    trial.get_by_role("button", name="Drop it").click()

    paste(page, "VOD.L 300\nANY 7\nLATE 1")
    page.get_by_role("button", name="Add to them").click()
    expect(row(page, "VOD.L")).to_contain_text("Left out: no exchange rate")
    expect(row(page, "ANY")).to_contain_text("Left out: its currency is unknown")
    expect(page.get_by_text("Not the whole portfolio")).to_be_visible()
    page.get_by_label("1 GBP =").fill("1,250")
    page.keyboard.press("Enter")
    expect(row(page, "LATE")).to_contain_text("share fewer than 30 days")
    assert total() == expected(closes["US"].index[-1], "USD", US=10, VOD_L=3 * 1.25)

    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("The prices end on different days")).to_be_visible()
    expect(page.get_by_text("bring newer prices of ANY.")).to_be_visible()
    page.get_by_label("Total in").select_option("GBP")
    assert total()[1] == "GBP"
    page.reload()
    expect(page.get_by_label("1 USD =")).to_have_value("0.8")
    assert total() == expected(closes["ANY"].index[-1], "GBP", US=8, VOD_L=3, ANY=7 * 0.8)
    table = pd.read_csv(saved(page))
    before, exported = total(), saved(page, "Export holdings").read_text(encoding="utf-8")
    assert_the_command_agrees(table, exported, tmp_path)
    page.get_by_role("button", name="Delete holdings").click()
    page.get_by_role("button", name="Try an example").wait_for()
    import_text(page, exported)
    assert total() == before
    page.get_by_text("How this is worked out").click()
    expect(page.get_by_text("holdings move together as they have since")).to_be_visible()


def test_the_command_agrees_on_shorts_coins_young_holdings_and_crossed_rates(page, publish, saved, tmp_path):
    units = {"US": "USD", "NEW": "USD", "VOD.L": "GBp", "SAP.DE": "EUR", "GBPUSD=X": "USD", "EURGBP=X": "GBP"}
    market = made_up_prices(400, seed=99).bars["close"]
    for seed, (symbol, unit) in enumerate(units.items()):
        closes = (made_up_prices(400, seed=seed).bars["close"] * market) ** (0.1 if "=" in symbol else 0.6)
        closes[-100 if symbol == "NEW" else 0 :].to_frame().assign(currency=unit).to_csv(
            tmp_path / f"{symbol}.csv"
        )
    market.asfreq("D").interpolate().to_csv(tmp_path / "BTC-USD.csv")
    assert run("import", *tmp_path.glob("*.csv")).exit_code == 0
    page.goto(f"{publish(*units, 'BTC-USD').url}#/portfolio")
    paste(page, "US 10\nNEW -4\nVOD.L 300\nSAP.DE 2\nBTC-USD 5\ncash EUR 900")
    table = pd.read_csv(saved(page))
    assert table["note"].isna().all()
    assert_the_command_agrees(table, saved(page, "Export holdings").read_text(encoding="utf-8"), tmp_path)


def test_under_serve_imported_symbols_are_sent_out_only_when_asked(page, figures):
    live = made_up_prices(80, "KO")
    command = [
        sys.executable,
        "-c",
        "from tickercast.cli import main; main()",
        "serve",
        "--port=0",
        "--no-browser",
    ]
    with FakeYahoo() as yahoo, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yahoo.serve(live)
            page.goto(re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0] + "#/portfolio")
            import_text(page, "Symbol,Shares\nKO,3\nMy pension fund,1\n")
            expect(row(page, "KO")).to_contain_text("Left out: no prices")
            assert "KO" not in str(yahoo.asked)
            page.get_by_role("button", name="Get current prices").click()
            assert figures()["value"]["Total"] == pytest.approx(3 * live.bars["close"].iloc[-1])
            assert "pension" not in str(yahoo.asked).lower()
        finally:
            server.send_signal(signal.SIGINT)


def test_a_dropped_list_gets_its_prices_from_a_download_that_names_no_symbol(page, site, figures):
    page.goto(f"{site}#/portfolio")
    page.get_by_role("button", name="Paste a list").wait_for()
    dropped = page.evaluate_handle(
        "(text, data = new DataTransfer()) => (data.items.add(new File([text], 'mine.csv')), data)",
        "Symbol,Quantity\nECL,30\n",
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    page.get_by_role("link", name="Bring its prices").click()
    page.get_by_role("heading", name="Current prices for Ecolab").wait_for()
    closes = made_up_prices(130).bars[["close"]].round(2)
    download = {"name": "HistoricalData_1709.csv", "mimeType": "text/csv", "buffer": closes.to_csv().encode()}
    page.locator("input[type=file]").set_input_files(download)
    page.get_by_text("it is kept as ECL").wait_for()
    page.get_by_role("link", name="Portfolio").click()

    assert figures().loc["ECL", "value"] == pytest.approx(30 * closes["close"].iloc[-1])
