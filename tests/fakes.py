"""Yahoo, B3 and the ECB on loopback. While one is open, fetches in this process and its children go to it.

with FakeYahoo() as yahoo:
    yahoo.serve(made_up_prices(symbol="DEMO"))
    run("fetch", "DEMO")
"""

import io
import json
import os
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock
from urllib.parse import parse_qs, unquote, urlsplit

import pandas as pd


class FakeServer:
    """`replies` maps a path to (body, status, headers), or to a function of the request that gives that."""

    variable = ""

    def __init__(self):
        self.replies, self.requests = {}, []
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                path = unquote(urlsplit(self.path).path)
                fake.requests.append(path)
                found = fake.replies.get(path) or fake.otherwise(path)
                body, status, headers = found(self) if callable(found) else found
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else body)

            def do_HEAD(self):
                self.do_GET()

            def do_POST(self):
                self.form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                self.do_GET()

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *arguments: None  # some clients are killed on purpose
        self.address = f"http://127.0.0.1:{self.server.server_port}"
        self._pointer = mock.patch.dict(os.environ, {self.variable: self.address})

    def otherwise(self, path):
        return reply("Not found", 404)

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        self._pointer.start()
        return self

    def __exit__(self, *exception):
        self._pointer.stop()
        self.stop()

    def stop(self):
        """From now on connections are refused, as with no network."""
        self.server.shutdown()
        self.server.server_close()


def reply(body, status=200, headers=None):
    return body.encode() if isinstance(body, str) else body, status, headers or {}


class FakeYahoo(FakeServer):
    """The chart service behind yfinance. A symbol that was not served is unknown."""

    variable = "TICKERCAST_YAHOO_URL"
    CHART = "/v8/finance/chart/"
    OPTIONS = "/v7/finance/options/"
    SUMMARY = "/v10/finance/quoteSummary/"

    def serve(self, prices, **options):
        self.answer(prices.symbol, chart(prices, **options))

    def answer(self, symbol, body, status=200):
        self.replies[self.CHART + symbol] = body if callable(body) else reply(body, status)

    def announce(self, symbol, *moments, estimate=False):
        """The next earnings report: one time in UTC, or the two ends of a range."""
        seconds = [int(pd.Timestamp(moment, tz="UTC").timestamp()) for moment in moments]
        earnings = {"earningsDate": seconds, "isEarningsDateEstimate": estimate}
        summary = {"result": [{"calendarEvents": {"maxAge": 1, "earnings": earnings}}], "error": None}
        self.replies[self.SUMMARY + symbol] = reply(json.dumps({"quoteSummary": summary}))

    def list_options(self, symbol, spot, moment, quotes):
        """`quotes` are (expiry, "call" or "put", strike, bid, ask), and `moment` is their time in UTC."""
        now, by_expiry = int(pd.Timestamp(moment, tz="UTC").timestamp()), {}
        for expiry, kind, strike, bid, ask in quotes:
            day = pd.Timestamp(expiry, tz="UTC")
            name = f"{symbol}{day:%y%m%d}{kind[0].upper()}{round(1000 * strike):08}"
            contract = {
                "contractSymbol": name,
                "strike": strike,
                "bid": bid,
                "ask": ask,
                "lastTradeDate": now,
            }
            by_expiry.setdefault(int(day.timestamp()), {"calls": [], "puts": []})[f"{kind}s"].append(contract)
        quote = {
            "regularMarketPrice": spot,
            "regularMarketTime": now,
            "exchangeTimezoneName": "America/New_York",
        }

        def answer(request):
            asked = parse_qs(urlsplit(request.path).query).get("date", by_expiry)
            options = [by_expiry[int(day)] for day in asked][:1]
            result = {"expirationDates": list(by_expiry), "quote": quote, "options": options}
            return reply(json.dumps({"optionChain": {"result": [result], "error": None}}))

        self.replies[self.OPTIONS + symbol] = answer

    @property
    def asked(self):
        """The symbol of each chart request so far."""
        return [path.removeprefix(self.CHART) for path in self.requests if path.startswith(self.CHART)]

    def otherwise(self, path):
        missing = {"code": "Not Found", "description": "No data found, symbol may be delisted"}
        unknown = reply(json.dumps({"chart": {"result": None, "error": missing}}), 404)
        return unknown if path.startswith(self.CHART) else reply("{}")


def chart(prices, zone="America/New_York", market_open=False, splits=None, **meta):
    """A chart reply whose current session is that of the last bar."""
    opens = (prices.dates + pd.Timedelta(hours=9.5)).tz_localize(zone).as_unit("s").asi8.tolist()
    columns = json.loads(prices.bars.reset_index(drop=True).to_json(orient="columns"))
    columns = {name: list(values.values()) for name, values in columns.items()}
    session = {"start": opens[-1], "end": opens[-1] + 23_400, "timezone": "", "gmtoffset": 0}
    events = {
        str(moment): {"date": moment, "numerator": ratio, "denominator": 1, "splitRatio": f"{ratio}:1"}
        for day, ratio in (splits or {}).items()
        for moment in [opens[prices.dates.get_loc(day)]]
    }
    result = {
        "meta": {
            "symbol": prices.symbol,
            "longName": prices.security.name or f"{prices.symbol} Inc.",
            "currency": prices.security.currency or "USD",
            "instrumentType": "EQUITY",
            "exchangeTimezoneName": zone,
            "regularMarketTime": session["start"] + 3600 if market_open else session["end"],
            "currentTradingPeriod": {"regular": session},
            "dataGranularity": "1d",
            "validRanges": ["1d", "max"],
            **meta,
        },
        "timestamp": opens,
        "events": {"splits": events},
        "indicators": {"adjclose": [{"adjclose": columns.pop("adj_close")}], "quote": [columns]},
    }
    return json.dumps({"chart": {"result": [result], "error": None}})


class FakeYahooSite(FakeServer):
    variable = "TICKERCAST_YAHOO_PAGE_URL"

    def answer(self, symbol, body, status=200):
        self.replies[f"/quote/{symbol}/history/"] = body if callable(body) else page_reply(body, status)


def page_reply(html, status=200):
    return reply(html, status, {"Content-Type": "text/html; charset=utf-8"})


def page_rows(prices):
    """Newest first."""
    return [
        f"<tr><td>{day:%b} {day.day}, {day.year}</td>"
        + "".join(f"<td>{price:,.2f}</td>" for price in bar[:5])
        + f"<td>{bar[5]:,.0f}</td></tr>"
        for day, *bar in prices.bars.iloc[::-1].itertuples()
    ]


def history_page(symbol, rows, notice="At close: 4:00 PM EDT", footer=""):
    titles = [
        "Date",
        "Open",
        "High",
        "Low",
        "Close <i role='tooltip'>Adjusted for splits.</i>",
        "Adj Close**",
        "Volume",
    ]
    return (
        f"<!doctype html><html><body><h1>Yahoo Finance</h1><h1>Made Up, Inc. ({symbol})</h1>"
        f'<div slot="marketTimeNotice">{notice}</div><span>Currency in USD</span>'
        f"<table><thead><tr>{''.join(f'<th>{title}</th>' for title in titles)}</tr></thead>"
        f"<tbody>{''.join(rows)}</tbody></table>{footer}</body></html>"
    )


CONSENT_WALL = """<!doctype html><html><body><form class="consent-form" method="post">
<button name="agree" value="agree">Accept all</button><button name="reject" value="reject">Reject all</button>
</form></body></html>"""


class FakeEcb(FakeServer):
    variable = "TICKERCAST_ECB_URL"

    def serve(self, currency, per_euro):
        key = f"D.{currency}.EUR.SP00.A"
        lines = ["KEY,FREQ,CURRENCY,CURRENCY_DENOM,EXR_TYPE,EXR_SUFFIX,TIME_PERIOD,OBS_VALUE"] + [
            f"EXR.{key},{key.replace('.', ',')},{day:%Y-%m-%d},{rate:.4f}" for day, rate in per_euro.items()
        ]
        self.replies[f"/{key}"] = reply("\r\n".join(lines))


class FakeB3(FakeServer):
    variable = "TICKERCAST_B3_URL"

    def serve(self, period, lines):
        """`period` is A2024 or D02012024."""
        self.replies[f"/COTAHIST_{period}.ZIP"] = reply(zipped(cotahist(lines)))


def quote_line(
    symbol, day, close, volume=1000, bdi="02", market="010", shares_per_quote=1, name="MADE UP", isin=None
):
    cents = round(close * 100)
    prices = "".join(
        f"{price:013}" for price in (cents - 1, cents + 2, cents - 2, cents, cents, cents, cents)
    )
    return (
        f"01{pd.Timestamp(day):%Y%m%d}{bdi}{symbol:12}{market}{name:12}{'ON':13}{'R$':4}{prices}00001"
        f"{volume:018}{cents * volume // shares_per_quote:018}{0:014}99991231{shares_per_quote:07}{0:013}"
        f"{isin or f'BR{symbol}':12}100"
    )


def cotahist(lines):
    header, trailer = (
        "00COTAHIST.2024BOVESPA 20240102",
        f"99COTAHIST.2024BOVESPA 20240102{len(lines) + 2:011}",
    )
    return "".join(f"{line:245}\r\n" for line in [header, *lines, trailer]).encode("latin-1")


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("COTAHIST.TXT", content)
    return packed.getvalue()
