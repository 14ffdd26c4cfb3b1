"""What PRICES means: a file, a frame, or a symbol that is fetched when it is missing or behind."""

import errno
from dataclasses import replace

import pandas as pd
import pytest

from support import made_up_prices, run, save_csv
from tickercast import library
from tickercast.prices import store
from tickercast.prices.options import ReadOptions
from tickercast.sources.symbol_syntax import is_symbol
from tickercast.support.errors import TickercastError

PRICES = made_up_prices(60)  # the last bar is Monday 2018-03-26


def rows_at(moment, **options):
    def now():
        return pd.Timestamp(moment, tz="America/New_York")

    return len(library.open_prices(["demo"], ReadOptions(**options), now=now)["DEMO"])


@pytest.fixture
def fetched(yahoo):
    """DEMO was fetched on Monday evening, and Yahoo now has a day more."""
    yahoo.serve(PRICES)
    assert rows_at("2018-03-26 18:00") == 60
    yahoo.serve(made_up_prices(61))
    yahoo.requests.clear()
    return yahoo


def test_a_symbol_is_fetched_again_only_once_its_next_session_has_closed(fetched):
    assert (rows_at("2018-03-27 15:59"), fetched.asked) == (60, [])
    assert rows_at("2018-03-27 16:01") == 61


def test_a_source_that_lags_is_not_asked_on_every_run(fetched):
    for moment in ["17:00", "17:10", "17:29", "17:31"]:
        rows_at(f"2018-03-28 {moment}")
    assert fetched.asked == ["DEMO", "DEMO"]


def test_nothing_is_fetched_for_a_day_that_is_stored(fetched):
    assert (rows_at("2019-01-01", as_of="2018-03-23"), fetched.asked) == (59, [])


def test_when_the_refresh_fails_stored_prices_are_used_with_their_age(fetched, caplog):
    fetched.answer("DEMO", "Too Many Requests", 429)
    assert rows_at("2019-06-03") == 60
    assert "last price 14 months ago" in caplog.text
    assert "rate limit" in caplog.text


def test_offline_uses_stored_prices_and_says_their_age(caplog):
    store.save(replace(PRICES, source="yahoo"), fetched_at=pd.Timestamp("2018-03-27", tz="UTC"))
    assert rows_at("2018-03-29") == 60
    assert "last price 3 days ago" in caplog.text


def test_nothing_stands_in_for_a_symbol_that_cannot_be_fetched(tmp_path):
    found = library.open_prices(["TSLA", save_csv(PRICES, tmp_path)])
    assert list(found) == ["TSLA", "DEMO"]
    assert len(found["DEMO"]) == 60
    with pytest.raises(TickercastError, match=r"TSLA is not stored.*TICKERCAST_OFFLINE"):
        found["TSLA"]


def test_fetched_prices_are_used_even_if_the_disk_cannot_take_them(fetched, monkeypatch, caplog):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert rows_at("2018-03-27 18:00") == 61
    assert "No space left" in caplog.text
    assert len(store.load("DEMO")) == 60


def test_imported_prices_are_overwritten_only_on_request(yahoo, tmp_path):
    run("import", save_csv(PRICES, tmp_path))
    yahoo.serve(made_up_prices(90, seed=1))
    assert len(library.load("DEMO")) == 60
    assert "was imported" in run("fetch", "DEMO").stderr
    assert yahoo.asked == []
    run("fetch", "DEMO", "--replace")
    assert len(store.load("DEMO")) == 90


def test_rows_imported_into_a_fetched_symbol_outlast_its_refreshes(fetched, tmp_path):
    longer = made_up_prices(70)
    fetched.serve(longer.head(60))
    run("fetch", "DEMO", "--replace")
    assert "published with it" in run("import", save_csv(longer, tmp_path)).stderr
    assert store.entry("DEMO").is_chosen

    assert "Kept 10 rows that yahoo has no price for" in run("fetch", "DEMO").stderr
    assert len(store.load("DEMO")) == 70


def test_only_a_fetch_chooses_a_symbol_for_publishing(fetched):
    library.refresh(["DEMO"])
    assert not store.entry("DEMO").is_chosen
    library.fetch(["DEMO"])
    library.refresh(["DEMO"])
    assert store.entry("DEMO").is_chosen


def test_a_models_series_is_fetched_by_name_only_if_it_is_an_index(yahoo):
    for symbol in ("MOOD", "^IDX"):
        yahoo.serve(made_up_prices(60, symbol))
    with pytest.raises(TickercastError, match="needs the series MOOD"):
        library.find_series(["MOOD"], [])
    assert [series.name for series in library.find_series(["^IDX"], [])] == ["^IDX"]
    assert set(yahoo.asked) == {"^IDX"}


@pytest.mark.parametrize(
    "name",
    [
        "salary.csv",
        "A.XLSX",
        "x.gz",
        "data/AAPL",
        r"C:\prices",
        "my prices",
        "my_prices",
        "~",
        "..",
        "",
        "x" * 300,
    ],
    ids=lambda name: name[:12],
)
def test_a_name_like_a_file_is_never_sent_out(yahoo, name):
    with pytest.raises(TickercastError, match=r"no file named|is a folder"):
        library.load(name)
    assert "not sent" in run("fetch", name).stderr
    assert yahoo.requests == []


def test_real_symbols_are_not_taken_for_files():
    symbols = (
        "aapl BRK-B ^GSPC EURUSD=X ES=F BTC-USD PETR4.SA M&M.NS 0700.HK BT-A.L 6488.TWO DX-Y.NYB ^TASI.SR"
    )
    assert [symbol for symbol in symbols.split() if not is_symbol(symbol)] == []


def test_a_file_on_disk_comes_before_a_symbol_of_its_name(yahoo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_csv(PRICES, tmp_path).rename("DEMO")
    assert len(library.load("DEMO")) == 60
    assert yahoo.requests == []


def test_a_name_from_a_form_is_never_taken_for_a_file(fetched, tmp_path):
    assert len(library.load_symbol(" demo ")) == 61
    with pytest.raises(TickercastError, match="not a symbol"):
        library.load_symbol(str(save_csv(PRICES, tmp_path)))


def test_inputs_of_every_kind_keep_their_order(tmp_path):
    store.save(made_up_prices(60, "My fund"))
    frame = PRICES.bars.assign(symbol="FRAME")
    wanted = ["my fund", frame, save_csv(PRICES, tmp_path), made_up_prices(60, "OBJECT"), "My fund"]
    found = library.open_prices(wanted, ReadOptions(as_of="2018-01-31"))
    assert [(symbol, len(prices)) for symbol, prices in found.items()] == [
        (symbol, 22) for symbol in ["My fund", "FRAME", "DEMO", "OBJECT"]
    ]


def test_two_inputs_of_one_name_are_refused_and_not_mixed(tmp_path):
    with pytest.raises(TickercastError, match="both DEMO"):
        library.open_prices([PRICES, save_csv(PRICES, tmp_path)])


def test_extra_series_come_from_symbols_files_and_pandas(yahoo, tmp_path):
    yahoo.serve(made_up_prices(60, "^IDX"))
    score = (PRICES.bars["close"] - 1000).rename("MOOD")
    extras = ["^IDX", save_csv(made_up_prices(60, "RATE"), tmp_path), score]
    prices, series = library.open_inputs(PRICES, extras, ReadOptions(symbol="DEMO", as_of="2018-01-31"))
    assert list(prices) == ["DEMO"]
    assert [(one.name, len(one.rows)) for one in series] == [("^IDX", 22), ("RATE", 22), ("MOOD", 22)]
    assert series[2].rows["value"].tolist() == score.iloc[:22].tolist()
