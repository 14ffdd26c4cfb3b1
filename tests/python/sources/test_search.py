"""Yahoo's search, for the site under `serve`. The reply is written in the form that yfinance reads."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from fakes import reply
from tickercast.server.site import create_app

SEARCH = "/v1/finance/search"
QUOTES = [
    {"symbol": "005930.KS", "quoteType": "EQUITY", "longname": "Samsung Electronics", "exchDisp": "Korea"},
    {"symbol": "0P0000ABCD.L", "quoteType": "MUTUALFUND", "shortname": "A fund", "exchange": "LSE"},
    {"symbol": "SSNLF250117C00040000", "quoteType": "OPTION", "shortname": "A call"},
    {"name": "A private company", "isYahooFinance": False},
]


def search(query, **options):
    return create_app().test_client().post("/api/search", json={"query": query}, **options)


def test_a_name_finds_the_securities_that_can_be_fetched(yahoo):
    asked = []

    def answer(request):
        asked.extend(parse_qs(urlsplit(request.path).query)["q"])
        return reply(json.dumps({"quotes": QUOTES, "news": []}))

    yahoo.replies[SEARCH] = answer
    assert search("samsung & sons").json["entries"] == [
        {"symbol": "005930.KS", "name": "Samsung Electronics", "market": "Korea"},
        {"symbol": "0P0000ABCD.L", "name": "A fund", "market": "LSE"},
    ]
    assert search("samsung", headers={"Via": "proxy"}).status_code == 404
    assert asked == ["samsung & sons"]


@pytest.mark.parametrize(
    ("answer", "words"), [(reply("Too Many Requests", 429), "rate limit"), (reply("<html>"), "Yahoo is down")]
)
def test_a_failure_is_an_answer_that_says_why(yahoo, answer, words):
    yahoo.replies[SEARCH] = answer
    assert words in search("samsung").json["error"]


def test_nothing_is_asked_when_fetching_is_off():
    assert "TICKERCAST_OFFLINE" in search("samsung").json["error"]
