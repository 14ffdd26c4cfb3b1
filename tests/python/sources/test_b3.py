"""COTAHIST files, imported and downloaded."""

import json
import random
import zipfile

import pandas as pd
import pytest

from fakes import cotahist, quote_line, reply, zipped
from support import run
from tickercast import library
from tickercast.prices import store
from tickercast.prices.read.cotahist import read_quotes
from tickercast.sources.b3 import B3, UnreadableError
from tickercast.sources.source import (
    ChangedFormError,
    NoNetworkError,
    OfflineError,
    OutageError,
    RateLimitError,
    UnknownSymbolError,
)
from tickercast.support.errors import TickercastError

DAY = [
    quote_line("BIGG3", "2024-01-02", 20.5, volume=9000, name="GRANDE AÇÃO"),
    quote_line("BIGG3F", "2024-01-02", 20.6, market="020", bdi="96"),
    quote_line("BIGG1", "2024-01-02", 0.5, bdi="10"),
    quote_line("BIGG13", "2024-01-02", 0.5, bdi="22"),
    quote_line("FUND11", "2024-01-02", 100, bdi="14"),
    quote_line("TINY3", "2024-01-02", 0.87, bdi="08", shares_per_quote=1000),
]
FILE = cotahist(DAY)


def at(moment):
    return lambda: pd.Timestamp(moment, tz="America/Sao_Paulo")


def days(start, end):
    return [
        quote_line(symbol, day, 20) for day in pd.bdate_range(start, end) for symbol in ("BIGG3", "NEXT3")
    ]


def saved(folder, content, name="COTAHIST.TXT"):
    (folder / name).write_bytes(content)
    return folder / name


@pytest.mark.parametrize(
    ("name", "rows", "petrobras"),
    [
        ("D04012016.TXT", 424, [6.57, 7.03, 6.55, 6.87, 45962100]),
        ("D25062021.TXT", 1086, [29.69, 29.79, 28.95, 29.10, 84950900]),
        ("D04022022.TXT.zip", 1196, [32.41, 33.23, 31.88, 32.63, 59346800]),
    ],
)
def test_a_recorded_file_gives_its_cash_market(market_data, name, rows, petrobras):
    path = market_data / "b3" / f"COTAHIST_{name}"
    text = zipfile.ZipFile(path).read(path.stem) if path.suffix == ".zip" else path.read_bytes()
    cash = [line for line in text.splitlines() if line[:2] == b"01" and line[24:27] == b"010"]
    assert len(cash) == rows
    found = library.open_files([path])
    assert set(found) == {line[12:24].decode().strip() for line in cash if line[10:12] not in (b"10", b"22")}
    assert found["PETR4"].bars.drop(columns="adj_close").iloc[0].tolist() == petrobras


@pytest.mark.parametrize(
    "content",
    [FILE, zipped(FILE), FILE.replace(b"\r\n", b"\n"), FILE.rstrip(), FILE[:-2], FILE + b"\r\n\x1a"],
    ids=["text", "zip", "unix lines", "trimmed", "no last break", "spare ending"],
)
def test_only_cash_quotes_are_read_and_prices_are_for_one_share(tmp_path, content):
    found = library.open_files([saved(tmp_path, content, "any name")])
    assert {symbol: prices.bars["close"].item() for symbol, prices in found.items()} == {
        "BIGG3": 20.5,
        "FUND11": 100,
        "TINY3": 0.00087,
    }
    big = found["BIGG3"]
    assert big.bars.iloc[0].tolist() == [20.49, 20.52, 20.48, 20.5, 20.5, 9000]
    assert (big.security.name, big.security.currency, big.security.exchange) == ("GRANDE AÇÃO", "BRL", "BVMF")


@pytest.mark.parametrize(
    "content",
    [
        FILE[:600],
        FILE[:-247],
        FILE[:247],
        zipped(FILE)[:-30],
        FILE.replace(b"0002052", b"00020?2", 1),
        FILE.replace(b"0120240102", b"0120241302", 1),
        FILE.replace(b"FUND11 ", b"FUND11"),
    ],
    ids=["mid-line", "no trailer", "header only", "cut zip", "number", "date", "short line"],
)
def test_a_damaged_file_is_refused_whole(tmp_path, content):
    result = run("import", saved(tmp_path, content))
    assert "cut short or damaged" in result.stderr
    assert store.listing() == []


def test_no_change_of_bytes_crashes_the_reader(tmp_path):
    chance, refused = random.Random(0), 0
    for content in map(bytearray, [FILE, zipped(FILE)] * 150):
        content[chance.randrange(len(content))] = chance.randrange(256)
        try:
            assert len(read_quotes(saved(tmp_path, content))) <= len(DAY)
        except TickercastError:
            refused += 1
    assert 50 < refused < 300


def test_clean_takes_one_symbol_out_of_several_days(tmp_path):
    later = saved(tmp_path, zipped(cotahist(days("2024-01-03", "2024-01-04"))), "later.zip")
    lines = run("clean", later, saved(tmp_path, FILE), "--symbol", "bigg3.sa").stdout.splitlines()
    assert [line[:10] for line in lines[1:]] == ["2024-01-02", "2024-01-03", "2024-01-04"]
    assert "not among the 3 symbols" in run("clean", tmp_path / "COTAHIST.TXT", "--symbol", "NOPE3").stderr


def test_a_renamed_ticker_is_followed_by_its_isin(tmp_path):
    lines = [
        quote_line(symbol, day, close, isin=isin)
        for symbol, day, close, isin in [
            ("FUND11B", "2024-01-02", 100, "BRFUNDCTF003"),
            ("FUND11", "2024-01-03", 101, "BRFUNDCTF003"),
            ("TWIN3", "2024-01-02", 20, "BRTWINACNOR1"),
            ("TWIN3B", "2024-01-02", 21, "BRTWINACNOR1"),
        ]
    ]
    found = library.open_files([saved(tmp_path, cotahist(lines))])
    closes = {symbol: prices.bars["close"].tolist() for symbol, prices in found.items()}
    assert closes == {"FUND11": [100, 101], "FUND11B": [100, 101], "TWIN3": [20], "TWIN3B": [21]}


def test_the_ranking_goes_by_reais_traded(tmp_path):
    paths = [saved(tmp_path, FILE), saved(tmp_path, FILE, "the same day again")]
    ranking = json.loads(run("rank", *paths, "--top", 2, "--format", "json").stdout)
    assert [(row["symbol"], row["turnover"]) for row in ranking] == [("BIGG3", 184_500), ("FUND11", 100_000)]
    assert "R$ 184,500" in run("rank", *paths).stdout


def test_fetch_can_take_the_most_traded(b3):
    year = B3().last_session.year
    b3.serve(f"A{year - 1}", [line.replace("20240102", f"{year - 1}1227") for line in DAY])
    assert run("fetch", "--source", "b3", "--top", 2).exit_code == 0
    assert [entry.symbol for entry in store.listing()] == ["BIGG3", "FUND11"]


def test_a_year_is_downloaded_once_and_then_topped_up_by_the_day(b3):
    b3.serve("A2023", days("2023-12-01", "2023-12-28"))
    b3.serve("A2024", days("2024-01-02", "2024-01-10"))
    now = at("2024-01-10 21:00")
    outcomes = library.fetch(["BIGG3", "NOPE3", "NEXT3.SA"], B3(now=now, since=2023), now=now)
    assert [outcome.rows for outcome in outcomes] == [27, 0, 27]
    assert type(outcomes[1].error) is UnknownSymbolError
    assert b3.requests == ["/COTAHIST_A2023.ZIP", "/COTAHIST_A2024.ZIP"]

    b3.serve("D11012024", days("2024-01-11", "2024-01-11"))
    assert len(library.open_prices(["BIGG3"], now=at("2024-01-12 21:00"))["BIGG3"]) == 28
    assert b3.requests[2:] == ["/COTAHIST_D11012024.ZIP", "/COTAHIST_D12012024.ZIP"]
    assert library.fetch(["NEXT3.SA"], now=at("2024-01-12 21:00"))[0].rows == 28


@pytest.mark.parametrize("trouble", ["a missing day", "a damaged copy"])
def test_the_year_is_downloaded_again_rather_than_leave_a_hole(b3, home, trouble):
    b3.serve("A2024", days("2024-01-02", "2024-01-10"))
    B3(now=at("2024-01-10 21:00"), since=2024).history("BIGG3")
    b3.serve("A2024", days("2024-01-02", "2024-01-12"))
    b3.serve("D12012024", days("2024-01-12", "2024-01-12"))
    if trouble == "a damaged copy":
        next(home.rglob("2024.parquet")).write_bytes(b"PAR1")
    assert len(B3(now=at("2024-01-12 21:00"), since=2024).history("BIGG3").rows) == 9


def test_replacing_a_symbol_fetches_all_the_years_that_it_had(b3):
    b3.serve("A2016", days("2016-12-01", "2016-12-29"))
    b3.serve("A2024", days("2024-03-04", "2024-03-05"))
    now = at("2024-03-05 21:00")
    [first] = library.fetch(["BIGG3"], B3(now=now, since=2016), now=now)
    assert library.fetch(["BIGG3"], replace=True, now=now)[0].rows == first.rows == 23


def test_a_page_in_place_of_todays_file_does_not_cost_yesterdays(b3):
    b3.serve("A2024", days("2024-01-02", "2024-01-10"))
    B3(now=at("2024-01-10 21:00"), since=2024).history("BIGG3")
    b3.serve("D11012024", days("2024-01-11", "2024-01-11"))
    b3.replies["/COTAHIST_D12012024.ZIP"] = reply("<html>Not yet</html>")
    assert len(B3(now=at("2024-01-12 21:00"), since=2024).history("BIGG3").rows) == 8


def test_a_years_last_day_comes_from_the_years_file_which_is_then_not_asked_for_again(b3):
    b3.serve("A2023", days("2023-12-18", "2023-12-26"))
    library.fetch(["BIGG3"], B3(now=at("2023-12-26 21:00"), since=2023))
    b3.serve("D27122023", days("2023-12-27", "2023-12-27"))
    b3.serve("A2023", days("2023-12-18", "2023-12-28"))
    b3.serve("A2024", days("2024-01-02", "2024-01-02"))
    assert library.fetch(["BIGG3"], now=at("2024-01-02 21:00"))[0].rows == 10

    b3.requests.clear()
    library.fetch(["BIGG3"], now=at("2024-01-02 22:00"))
    assert b3.requests == []


def test_a_fetch_adds_to_imported_exchange_files(b3, tmp_path):
    run("import", saved(tmp_path, cotahist(days("2023-12-27", "2023-12-28"))))
    b3.serve("A2024", days("2024-01-02", "2024-01-03"))
    assert library.fetch(["BIGG3"], B3(now=at("2024-01-03 21:00"), since=2024))[0].rows == 4


@pytest.mark.parametrize(
    ("answer", "kind", "tries"),
    [
        (reply("", 429), RateLimitError, 3),
        (reply("", 403), OutageError, 3),
        (reply(zipped(FILE)[:100], 200, {"Content-Length": 9999}), OutageError, 3),
        (reply("<html>Maintenance</html>"), UnreadableError, 3),
        (reply("", 404), ChangedFormError, 1),
        (None, NoNetworkError, 0),
    ],
    ids=["429", "403", "cut off", "a page", "moved", "no network"],
)
def test_each_failure_is_named_and_retried_only_if_it_may_pass(b3, answer, kind, tries):
    b3.replies["/COTAHIST_A2024.ZIP"] = answer
    if answer is None:
        b3.stop()
    [outcome] = library.fetch(["BIGG3"], B3(now=at("2024-06-03"), since=2024))
    assert (type(outcome.error), len(b3.requests)) == (kind, tries)


def test_offline_stops_a_fetch_before_any_request(monkeypatch):
    monkeypatch.setattr(B3, "_download", pytest.fail)
    with pytest.raises(OfflineError):
        B3().history("BIGG3")
