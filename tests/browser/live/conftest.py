"""The price services, played by intercepting the browser's requests. None of them leaves the machine."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import exchange_calendars
import pandas as pd
import pytest

from support import made_up_prices

REPLIES = json.loads((Path(__file__).parents[2] / "cases" / "live-replies.json").read_text(encoding="utf-8"))
KEY = "0123456789abcdef"
DAY_MS = 86_400_000
SESSIONS = exchange_calendars.get_calendar("XNYS", "2022-06-01", "2024-04-30").sessions


def bars_on(dates, seed):
    return made_up_prices(len(dates), seed=seed, start="2000-01-03").bars.set_axis(dates).round(2)


@dataclass
class Services:
    """They know `stocks`, `coins` and `euro` up to the day of `now`, and note what they are `asked`."""

    context: object
    now: datetime = datetime(2024, 3, 7, 16, tzinfo=UTC)
    key: str = KEY
    asked: list = field(default_factory=list)
    refusal: str | None = None

    def __post_init__(self):
        self.stocks = {name: bars_on(SESSIONS, seed) for seed, name in enumerate(["AAPL", *"ABCDEFGHIJ"])}
        self.coins = {"BTCUSDT": bars_on(pd.date_range("2021-01-01", "2024-04-30"), 20)}
        self.euro = bars_on(pd.bdate_range("2023-01-02", "2024-04-30"), 21)["close"] / 100
        self.hosts = {
            "data-api.binance.vision": self.binance,
            "api.frankfurter.dev": self.frankfurter,
            "api.twelvedata.com": self.twelve_data,
        }
        self.context.route(lambda url: urlsplit(url).hostname in self.hosts, self.answer)
        self.context.clock.install(time=self.now)

    def move_to(self, *time):
        self.now = datetime(*time, tzinfo=UTC)
        self.context.clock.set_system_time(self.now)

    def symbols(self):
        """Those asked for since the last call."""
        queries = [dict(parse_qsl(urlsplit(request.url).query)) for request in self.asked]
        self.asked = []
        return [query.get("symbol") or query["symbols"] for query in queries]

    def answer(self, route):
        self.asked.append(route.request)
        address = urlsplit(route.request.url)
        reply = self.hosts[address.hostname](dict(parse_qsl(address.query)), route.request)
        if reply is None:
            return route.abort()
        return route.fulfill(
            status=reply["status"], json=reply["body"], headers={"Access-Control-Allow-Origin": "*"}
        )

    def so_far(self, table):
        return table[: self.now.strftime("%Y-%m-%d")]

    def binance(self, query, request):
        if query["symbol"] not in self.coins:
            return None  # A refusal has no CORS header, so the page sees a failed request.
        rows = [
            [(start := day.value // 10**6), *map(str, bar), start + DAY_MS - 1]
            for day, *bar in self.so_far(self.coins[query["symbol"]]).drop(columns="adj_close").itertuples()
        ]
        rows = [row for row in rows if row[0] <= float(query.get("endTime", "inf"))]
        return {"status": 200, "body": rows[-int(query["limit"]) :]}

    def frankfurter(self, query, request):
        rates = {f"{day:%F}": {query["symbols"]: rate} for day, rate in self.so_far(self.euro).items()}
        return {"status": 200, "body": REPLIES["frankfurter"]["success"]["body"] | {"rates": rates}}

    def twelve_data(self, query, request):
        replies = REPLIES["twelveData"]
        if request.headers["authorization"] != f"apikey {self.key}":
            return replies["key"]
        if self.refusal or query["symbol"] not in self.stocks:
            return replies[self.refusal or "unknown"]
        bars = self.so_far(self.stocks[query["symbol"]])[query.get("start_date") :].drop(columns="adj_close")
        values = bars.astype(str).assign(datetime=bars.index.strftime("%F")).to_dict("records")
        return {"status": 200, "body": replies["success"]["body"] | {"values": values[::-1]}}


@pytest.fixture
def with_services(new_page):
    """`with_services(**context_options)`: a first-time visitor's page, and the services that it can reach."""
    pages = []

    def with_services(**options):
        pages.append(page := new_page(timezone_id="UTC", **options))
        services = Services(page.context)
        page.played_hosts.update(services.hosts)
        return page, services

    yield with_services
    for page in pages:  # The browser logs each refusal, which the page goes on to explain.
        page.faults[:] = [fault for fault in page.faults if not fault.startswith("Failed to load resource")]
