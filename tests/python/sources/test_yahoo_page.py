"""Saved pages, and real Selenium with Chromium against a server on loopback."""

import json

import numpy as np
import pandas as pd
import pytest

from fakes import CONSENT_WALL, FakeYahooSite, history_page, page_reply, page_rows, reply
from support import made_up_prices, run
from tickercast import library
from tickercast.prices import store
from tickercast.prices.read import read_file
from tickercast.sources import browser
from tickercast.sources.source import (
    ChangedFormError,
    NoNetworkError,
    OfflineError,
    OutageError,
    RateLimitError,
    UnknownSymbolError,
)
from tickercast.sources.yahoo_page import ConsentError, YahooPage
from tickercast.support.errors import TickercastError

PRICES = made_up_prices(250)
ROWS = page_rows(PRICES)
RECORDED = [
    ("old-tsla-2024-02", "TSLA", 99, {"2023-09-18": 265.28, "2024-02-07": 187.58}),
    ("new-nvda-2024-split-dividends", "NVDA", 251, {"2023-06-30": 42.30, "2024-06-28": 123.54}),
]


def ends(rows):
    return {f"{day:%Y-%m-%d}": close for day, close in rows["close"].iloc[[0, -1]].items()}


@pytest.fixture(scope="module")
def site():
    with FakeYahooSite() as fake:
        yield fake


@pytest.fixture(scope="module")
def source(site):
    """One browser for all the tests that can share it."""
    shared = YahooPage(patience=1.5)
    yield shared
    shared.close()


@pytest.mark.parametrize(("name", "symbol", "rows", "closes"), RECORDED)
def test_a_recorded_page_imports_as_a_file(market_data, name, symbol, rows, closes):
    assert run("import", market_data / "yahoo-pages" / f"{name}.html").exit_code == 0
    prices = store.load(symbol)
    assert (len(prices), ends(prices.bars), prices.security.currency) == (rows, closes, "USD")
    assert np.abs(np.diff(prices.log_closes)).max() < 0.2


def test_a_saved_page_gives_its_finished_bars_and_events(tmp_path):
    events = [
        "<tr><td>Feb 1, 2018</td><td><b>10:1</b> Stock Splits</td></tr>",
        "<tr><td>Feb 2, 2018</td><td>0.00 Dividend</td></tr>",
        "<tr><td>Dec 29, 2017</td>" + "<td>-</td>" * 6 + "</tr>",
        '<tr><td colspan="7">*Close price adjusted for splits.</td></tr>',
    ]
    (tmp_path / "page.html").write_text(history_page("DEMO.L", ROWS + events, "As of 1:49PM. Market Open."))
    history = read_file(tmp_path / "page.html").raw("DEMO.L")
    assert (history.symbol, history.security.name, history.security.exchange) == (
        "DEMO.L",
        "Made Up, Inc.",
        "XLON",
    )
    assert history.rows["split"].dropna().to_dict() == {pd.Timestamp("2018-02-01"): 10}
    np.testing.assert_allclose(history.clean().bars, PRICES.bars.iloc[:-1], atol=0.005)


def test_a_saved_page_works_wherever_a_file_does(tmp_path):
    path = tmp_path / "saved page.htm"
    path.write_text(history_page("DEMO", ROWS).replace("Sep 4, 2018", "Sept 4, 2018"))
    assert len(library.load(path, as_of="2018-01-31")) == 22
    assert library.open_series([path])[0].name == "DEMO"
    assert len(run("clean", path).stdout.splitlines()) == 251


@pytest.mark.parametrize(
    ("html", "words"),
    [
        (CONSENT_WALL, "consent page"),
        (history_page("DEMO", ROWS).replace("table", "div"), "holds no prices"),
        (history_page("DEMO", ROWS).replace("2018", "soon"), "page.html"),
        (history_page("DEMO", []), "page.html"),
    ],
    ids=["consent", "no table", "dates", "empty"],
)
def test_a_saved_page_without_prices_says_why(tmp_path, html, words):
    (tmp_path / "page.html").write_text(html)
    with pytest.raises(TickercastError, match=words):
        library.load(tmp_path / "page.html")


def test_another_sites_table_is_read_too_and_named_by_its_file(tmp_path):
    rows = "".join(f"<tr><td>{day}.01.2024</td><td>1.2{day},50</td></tr>" for day in (17, 16, 15))
    menu = "<table>" + "<tr><td>Menü</td></tr>" * 9 + "</table>"
    html = f"<html><h1>Kurse (EUR)</h1>{menu}<table><tr><th>Datum</th><th>Schlusskurs</th></tr>{rows}</table>"
    (tmp_path / "FONDS.html").write_text(html, encoding="utf-8")
    prices = library.load(tmp_path / "FONDS.html")
    assert (prices.symbol, prices.bars["close"].tolist()) == ("FONDS", [1215.5, 1216.5, 1217.5])


@pytest.mark.slow
class TestInChromium:
    @pytest.mark.parametrize(("name", "symbol", "rows", "closes"), RECORDED)
    def test_a_recorded_page_gives_its_finished_bars(
        self, site, source, market_data, name, symbol, rows, closes
    ):
        site.answer(symbol, (market_data / "yahoo-pages" / f"{name}.html").read_bytes())
        prices = source.history(symbol).clean()
        assert (len(prices), ends(prices.bars)) == (rows, closes)

    def test_a_recorded_wall_that_stays_up_is_a_consent_error(self, site, source, market_data):
        site.answer("WALL", (market_data / "yahoo-pages" / "consent-wall-2025-02.html").read_bytes())
        with pytest.raises(ConsentError):
            source.history("WALL")

    def test_fetch_refuses_cookies_and_scrolls_until_every_row_is_in(self, site, monkeypatch):
        monkeypatch.setenv("http_proxy", site.address)  # which must not come between Selenium and its driver
        monkeypatch.setenv("no_proxy", "")
        script = f"""<p id="more">Loading more data...</p><script>const rest = {json.dumps(ROWS[100:])};
            let busy = false;
            onscroll = () => {{
                if (busy || scrollY + innerHeight < document.documentElement.scrollHeight - 5) return;
                busy = true;
                setTimeout(() => {{
                    document.querySelector("tbody").innerHTML += rest.splice(0, 100).join("");
                    if (!rest.length) document.querySelector("#more")?.remove();
                    busy = false;
                }}, 200);
            }}</script>"""
        answers = []

        def wall_then_page(request):
            if request.command == "POST":
                answers.append(request.form)
                return reply("", 303, {"Location": request.path})
            return page_reply(history_page("%5EDEMO", ROWS[:100], footer=script) if answers else CONSENT_WALL)

        site.answer("^DEMO", wall_then_page)
        result = run("fetch", "^DEMO", "--source", "yahoo-page")
        assert result.stdout == "^DEMO: 250 rows, 2018-01-02 to 2018-12-17\n"
        assert answers == ["reject=reject"]

    def test_the_clock_alone_keeps_out_an_unfinished_bar(self, site, source, monkeypatch):
        site.answer("DEMO", history_page("DEMO", ROWS, notice=""))
        monkeypatch.setattr(source, "now", lambda: pd.Timestamp("2018-12-17 15:00", tz="America/New_York"))
        assert source.history("DEMO").rows.index[-1] == pd.Timestamp("2018-12-14")

    @pytest.mark.parametrize(
        ("answer", "kind"),
        [
            (page_reply("Too Many Requests", 429), RateLimitError),
            (page_reply("", 429), RateLimitError),
            (page_reply("Will be right back", 503), OutageError),
            (page_reply("Nothing here", 404), UnknownSymbolError),
            (reply("", 302, {"Location": "/lookup/?s=FAIL"}), UnknownSymbolError),
            (page_reply("<table><tr><th>News</th></tr><tr><td>None</td></tr></table>"), ChangedFormError),
            (page_reply(history_page("FAIL", ROWS).replace("Adj Close", "Fair")), ChangedFormError),
        ],
    )
    def test_each_failure_is_named(self, site, source, answer, kind):
        site.replies["/lookup/"] = page_reply("Symbols similar to FAIL")
        site.answer("FAIL", lambda request: answer)
        with pytest.raises(TickercastError) as raised:
            source.history("FAIL")
        assert raised.type is kind

    def test_no_network_is_named(self, source, monkeypatch):
        with FakeYahooSite() as gone:
            monkeypatch.setattr(source, "address", gone.address)
        with pytest.raises(NoNetworkError):
            source.history("DEMO")

    def test_the_browser_reaches_no_host_but_the_sources(self, site, source):
        def tag(host):
            return f'<script src="http://{host}:{site.server.server_port}/{host}.js"></script>'

        site.answer("DEMO", history_page("DEMO", ROWS, footer=tag("localhost") + tag("127.0.0.1")))
        source.history("DEMO")
        assert [path for path in site.requests if path.endswith(".js") and "/" not in path[1:]] == [
            "/127.0.0.1.js"
        ]


def test_offline_stops_a_fetch_before_a_browser_starts(monkeypatch):
    monkeypatch.setattr("tickercast.sources.yahoo_page.start_browser", pytest.fail)
    with pytest.raises(OfflineError):
        YahooPage(YahooPage.usual_address).history("DEMO")


def test_a_missing_driver_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SE_CHROMEDRIVER", raising=False)
    with pytest.raises(TickercastError, match="chromium-driver"):
        browser.start_browser(["127.0.0.1"])
