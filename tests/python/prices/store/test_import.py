"""Importing adds to what is stored, and never costs any of it."""

import json

import numpy as np
import pandas as pd
import pytest

from fakes import cotahist, quote_line
from support import made_up_prices, run
from tickercast import library
from tickercast.prices import store
from tickercast.prices.read import read_file

BARS = made_up_prices(300).bars
PRICES = ["open", "high", "low", "close", "adj_close"]


@pytest.fixture
def bring(tmp_path):
    def import_bars(bars, *options):
        bars.to_csv(tmp_path / "DEMO.csv")
        return run("import", tmp_path / "DEMO.csv", *options)

    return import_bars


def before_split(bars, rows, ratio=4):
    """The first `rows` as they were quoted before a split."""
    bars = bars.copy()
    bars.iloc[:rows] *= [1 / ratio if column == "volume" else ratio for column in bars]
    return bars


def assert_stored(bars):
    prices = store.load("DEMO")
    assert list(prices.dates) == list(bars.index)
    np.testing.assert_allclose(prices.bars[bars.columns], bars, rtol=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_pieces_of_a_history_add_up_to_it_in_any_order(bring, seed):
    random = np.random.default_rng(seed)
    cuts = [0, *sorted(random.choice(np.arange(1, 300), 3, replace=False)), 300]
    for piece in random.permutation(4):
        bars = BARS.iloc[cuts[piece] : cuts[piece + 1] + random.choice([0, 1, 40])]
        assert bring(bars, "--join", "as-is").exit_code == 0
    assert_stored(BARS)


def test_a_one_day_file_adds_its_day_or_corrects_it(bring):
    bring(BARS.iloc[:-1])
    bring(BARS.iloc[-1:] * 1.03)
    assert bring(BARS.iloc[-1:]).stdout == "DEMO: 300 rows, 2018-01-02 to 2019-02-25\n"
    assert_stored(BARS)


@pytest.mark.parametrize("order", [1, -1], ids=["older first", "newer first"])
def test_rows_saved_before_a_split_are_rescaled_to_those_saved_after(bring, order):
    for bars in [before_split(BARS, 200).iloc[:200], BARS.iloc[150:]][::order]:
        bring(bars)
    assert_stored(BARS)


@pytest.mark.parametrize("start", [150, 200], ids=["overlapping", "adjoining"])
def test_a_later_dividend_leaves_no_step_where_the_files_meet(bring, start):
    after = BARS.assign(adj_close=BARS["close"] * np.where(np.arange(300) < 250, 0.95, 1))
    bring(BARS.iloc[:200])
    bring(after.iloc[start:], "--join", "as-is")
    assert_stored(after)


def test_an_unadjusted_split_is_still_undone_beside_adjusted_rows(bring):
    bring(before_split(BARS, 100).iloc[:200].drop(columns="adj_close"))
    bring(BARS.iloc[190:])
    assert_stored(BARS[["adj_close"]])


def test_a_file_of_closes_takes_nothing_from_full_bars(bring):
    bring(BARS)
    bring(BARS[["close"]].iloc[100:])
    assert_stored(BARS)


@pytest.mark.parametrize(
    ("bars", "words"),
    [
        (made_up_prices(400, seed=1).bars, "disagree on"),
        (made_up_prices(300, start="2016-01-04").bars.iloc[::5], "weekly"),
    ],
    ids=["another security", "weekly bars"],
)
def test_what_does_not_belong_is_not_joined(bring, bars, words):
    bring(BARS)
    assert words in bring(bars).stderr
    assert_stored(BARS)


def test_overlapping_files_given_together_are_joined_with_the_same_care(tmp_path):
    paths = [tmp_path / name for name in ("DEMO.csv", "DEMO (1).csv")]
    before_split(BARS, 200).iloc[:200].to_csv(paths[0])
    BARS.iloc[150:].to_csv(paths[1])
    run("import", *paths)
    assert_stored(BARS)
    made_up_prices(300, seed=1).bars.to_csv(paths[0])
    assert "disagree on" in run("import", *paths, "--replace").stderr


def test_files_that_share_no_day_are_checked_when_they_are_given_together(tmp_path):
    paths = [tmp_path / name for name in ("HistoricalData.csv", "HistoricalData (1).csv")]
    BARS.iloc[:200].to_csv(paths[0])
    (BARS.iloc[200:] * 1.8).to_csv(paths[1])
    assert "share too few days" in run("forecast", *paths).stderr


def test_long_files_that_only_meet_are_asked_about_or_doubted(bring, tmp_path):
    bring(BARS.iloc[:200])
    asked = bring(BARS.iloc[200:])
    assert (asked.exit_code, "--join as-is" in asked.stderr, len(store.load("DEMO"))) == (1, True, 200)

    BARS.iloc[:200].to_csv(tmp_path / "DEMO (1).csv")
    [together] = library.open_files([tmp_path / "DEMO.csv", tmp_path / "DEMO (1).csv"]).values()
    assert (len(together), [(one.kind, one.doubtful) for one in together.repairs]) == (
        300,
        [("joined", True)],
    )


def test_a_file_that_lists_its_symbol_needs_no_shared_day(tmp_path):
    for year, bars in {2018: BARS.iloc[:200], 2019: BARS.iloc[200:]}.items():
        bars.assign(symbol="DEMO").to_csv(tmp_path / f"{year}.csv")
        run("import", tmp_path / f"{year}.csv")
    assert_stored(BARS)


@pytest.mark.parametrize("ratio", [4, 1.25, 0.1])
def test_a_split_between_two_files_is_asked_about_and_then_leaves_no_false_day(bring, ratio):
    bring(before_split(BARS, 200, ratio).iloc[:200])

    asked = bring(BARS.iloc[200:])
    assert (asked.exit_code, "--join split, --join as-is" in asked.stderr) == (1, True)
    assert len(store.load("DEMO")) == 200

    assert f"were multiplied by {1 / ratio:g}" in bring(BARS.iloc[200:], "--join", "split").stderr
    assert_stored(BARS)


@pytest.mark.parametrize("fault", ["a wild last close", "a date in the future"])
def test_a_row_that_cleaning_leaves_out_has_no_say_in_a_join(bring, fault):
    older = BARS.iloc[:200].copy()
    if fault == "a wild last close":
        older.iloc[-1, 3:5] *= 100
    else:
        older.loc[pd.Timestamp("2049-01-04")] = older.iloc[-1]
    bring(before_split(older, 201))
    assert bring(BARS.iloc[197:]).exit_code == 0
    assert_stored(BARS)


def test_an_exchanges_own_files_are_joined_however_far_the_price_jumps(tmp_path):
    for day, close in [("2024-01-02", 20), ("2024-01-03", 11)]:
        (tmp_path / "day.txt").write_bytes(cotahist([quote_line("BIGG3", day, close)]))
        run("import", tmp_path / "day.txt")
    assert store.load("BIGG3").bars["close"].tolist() == [20, 11]


def test_newer_rows_leave_the_earlier_repairs_in_the_report(bring, tmp_path):
    older = before_split(BARS, 100).iloc[:200].drop(columns="adj_close")
    older.iloc[20, 3], older.iloc[30, 3] = np.nan, 0
    text = pd.concat([older, older.iloc[[40]]]).sort_index().to_csv().replace("2018-03-20", "2018-03-32")
    (tmp_path / "DEMO.csv").write_text(text)
    run("import", tmp_path / "DEMO.csv")
    before = {repair.message for repair in store.load("DEMO").repairs}
    assert len(before) >= 5

    bring(BARS.iloc[190:])

    assert {repair.message for repair in store.load("DEMO").repairs} == before
    assert "split" not in {repair.kind for repair in library.load("DEMO", as_of=BARS.index[90]).repairs}


@pytest.mark.parametrize("name", [" ", "x" * 300])
def test_a_blank_or_endless_name_is_refused(bring, name):
    assert (bring(BARS, "--symbol", name).exit_code, store.listing()) == (1, [])


def test_earnings_dates_are_stored_with_the_symbol_and_outlast_newer_rows(bring, tmp_path):
    (tmp_path / "dates.csv").write_text("symbol,date\nDEMO,2018-04-26\nDEMO,2018-07-26\nELSE,2018-05-01")
    bring(BARS.iloc[:200], "--earnings", tmp_path / "dates.csv")
    bring(BARS.iloc[190:])
    moved = run("import", "--earnings", "2018-07-31 after", "--symbol", "demo")

    assert "Replaced the earnings dates 2018-07-26" in moved.stderr
    assert list(map(str, library.load("DEMO").security.earnings)) == ["2018-04-26", "2018-07-31 after"]
    assert "--symbol" in run("import", "--earnings", "2018-07-31").stderr
    assert run("import", "--earnings", tmp_path / "dates.csv").stdout.startswith("DEMO: 300 rows")


def test_what_reading_noticed_is_reported(tmp_path):
    (tmp_path / "DEMO.csv").write_text(BARS.to_csv().replace("2018-02-01", "2018-02-31"))
    noticed = read_file(tmp_path / "DEMO.csv")["DEMO"].repairs
    assert noticed == library.load(tmp_path / "DEMO.csv").repairs != ()
    assert noticed[0].message in run("import", tmp_path / "DEMO.csv").stderr


def test_replace_discards_the_stored_rows_and_as_of_cuts_the_new(bring):
    bring(made_up_prices(400, seed=1).bars)
    bring(BARS, "--replace", "--as-of", "2018-06-29")
    assert_stored(BARS.loc[:"2018-06-29"])


def test_the_split_switch_is_remembered_and_can_be_overruled(bring):
    quoted = before_split(BARS, 100, 2)[["close"]]
    bring(quoted, "--splits", "keep")
    np.testing.assert_allclose(library.load("DEMO").bars["adj_close"], quoted["close"])
    np.testing.assert_allclose(library.load("DEMO", splits="undo").bars["adj_close"], BARS["close"])


def test_as_of_cuts_stored_rows_before_a_later_split_can_rescale_them(bring):
    quoted = before_split(BARS, 100).drop(columns="adj_close")
    assert "split" in bring(quoted).stderr
    early = library.load("DEMO", as_of=BARS.index[90])
    np.testing.assert_allclose(early.bars["adj_close"], quoted["close"].iloc[:91])
    assert early.repairs == ()


def test_a_bad_file_does_not_stop_the_good_ones(tmp_path):
    BARS.to_csv(tmp_path / "GOOD.csv")
    (tmp_path / "bad.csv").write_text("a,b\n1,2\n")
    (tmp_path / "day.txt").write_bytes(cotahist([quote_line("BIGG3", "2024-01-02", 20)]))
    result = run("import", *(tmp_path / name for name in ["bad.csv", "GOOD.csv", "gone.csv", "day.txt", ""]))
    assert result.exit_code == 1
    assert all(words in result.stderr for words in ["3 of 5 failed", "bad.csv", "no file named", "a folder"])
    assert [entry.symbol for entry in store.listing()] == ["BIGG3", "GOOD"]


def test_list_shows_the_store_and_remove_prunes_it(bring, yahoo):
    assert "Nothing is stored" in run("list").stderr
    bring(BARS)
    yahoo.serve(made_up_prices(60, "LIVE"))
    run("fetch", "LIVE")
    listed = pd.DataFrame(json.loads(run("list", "--format", "json").stdout))
    assert listed[["symbol", "rows", "last", "source"]].to_numpy().tolist() == [
        ["DEMO", 300, "2019-02-25", "imported"],
        ["LIVE", 60, "2018-03-26", "yahoo"],
    ]
    assert "Nothing was removed" in run("remove", "DEMO", "TYPO").stderr
    assert run("remove", "live").exit_code == 0
    assert [line.split()[0] for line in run("list").stdout.splitlines()[2:]] == ["DEMO"]


def test_a_file_that_starts_after_the_as_of_date_is_refused_for_that(demo):
    assert "Its first is on 2018-01-02" in run("import", demo, "--as-of", "1990-01-01").stderr


def test_a_file_joins_the_stored_symbol_that_has_most_of_its_days(tmp_path):
    for name, bars in {"FEW": BARS[-9:-2], "MANY": BARS[:-2].round(2), "next": BARS}.items():
        bars.to_csv(tmp_path / f"{name}.csv")
        run("import", tmp_path / f"{name}.csv", *(["--symbol", name] if name.isupper() else []))

    assert {entry.symbol: entry.rows for entry in store.listing()} == {"FEW": 7, "MANY": 300}


def test_undo_is_offered_only_where_there_is_something_to_bring_back(bring):
    assert "undo" not in bring(BARS[:-1], "--earnings", "2001-02-03").stderr
    assert "undo" in bring(BARS).stderr
