"""Whatever replaces stored prices says so, and can be undone."""

import pytest

from support import made_up_prices, run, save_csv
from tickercast.prices import store
from tickercast.prices.history import History
from tickercast.prices.store import earlier, saving
from tickercast.support.errors import TickercastError

PRICES = made_up_prices(80)


@pytest.fixture
def stored():
    store.save(PRICES.head(60))
    return store.path_of("DEMO").read_bytes()


def test_a_replacement_keeps_the_typed_earnings_dates(stored):
    run("import", "--earnings", "2018-04-26", "--symbol", "DEMO")
    saving.save_imported(History.of(PRICES), replace=True)
    assert [str(one) for one in store.load("DEMO").security.earnings] == ["2018-04-26"]


def test_small_edits_never_push_out_the_rows_before_a_wrong_upload(stored):
    saving.save_imported(History.of(made_up_prices(70, seed=1)), replace=True)
    for day in range(1, 13):
        run("import", "--earnings", f"2018-04-{day:02}", "--symbol", "DEMO")

    copies = earlier.copies("DEMO")
    assert len({copy.details for copy in copies}) == len(copies)
    saving.undo("DEMO", copies[-1].number)
    assert store.path_of("DEMO").read_bytes() == stored


def test_an_undo_that_was_killed_can_be_asked_for_again(stored):
    saving.save_imported(History.of(PRICES))
    # It was killed after it had kept a copy, and before it had brought anything back.
    earlier.copies("DEMO")[0].file.with_name("2.undo.parquet").write_bytes(store.path_of("DEMO").read_bytes())
    assert saving.undo("DEMO").rows == 60


def test_undo_takes_back_a_rename(stored):
    saving.rename("DEMO", "NEW")
    assert (earlier.removed(), saving.undo("NEW").symbol, store.symbols()) == ([], "DEMO", ["DEMO"])


@pytest.mark.parametrize(
    "command",
    [
        ["import", "{longer}"],
        ["import", "{another}", "--replace", "--symbol", "DEMO"],
        ["import", "{another}", "--join", "as-is", "--symbol", "DEMO"],
        ["import", "--earnings", "2018-04-26", "--symbol", "DEMO"],
        ["fetch", "DEMO", "--replace"],
        ["remove", "DEMO"],
    ],
    ids=" ".join,
)
def test_each_change_names_the_way_back_and_undo_restores_every_byte(stored, yahoo, tmp_path, command):
    another = made_up_prices(70, "ELSE", seed=1)
    files = {"longer": save_csv(PRICES, tmp_path), "another": save_csv(another, tmp_path)}
    yahoo.serve(PRICES)

    result = run(*(word.format(**files) for word in command))

    assert (result.exit_code, "tickercast undo" in result.stderr) == (0, True), result.output
    assert not store.has("DEMO") or store.path_of("DEMO").read_bytes() != stored
    assert run("undo", "demo").stdout == "DEMO: 60 rows, 2018-01-02 to 2018-03-26\n"
    assert store.path_of("DEMO").read_bytes() == stored


def test_an_undo_can_be_undone_and_an_older_copy_can_be_chosen(stored):
    for rows in (70, 80):
        saving.save_imported(History.of(PRICES.head(rows)))

    assert [saving.undo("DEMO").rows for _ in range(2)] == [70, 80]
    assert run("undo", "DEMO", "--list").stdout.splitlines()[-1].split()[:2] == ["1", "60"]
    assert "60 rows" in run("undo", "DEMO", "--to", 1).stdout
    assert "no copy 9 to bring back. It has 5, 4" in run("undo", "DEMO", "--to", 9).stderr


def test_what_changes_nothing_leaves_no_copy(stored, yahoo):
    saving.save_imported(History.of(PRICES.head(60)))
    with pytest.raises(TickercastError):
        saving.save_imported(History.of(made_up_prices(70, seed=1)))
    for rows in (60, 61):
        yahoo.serve(made_up_prices(70, "LIVE").head(rows))
        run("fetch", "LIVE")

    assert earlier.copies("DEMO") == earlier.copies("LIVE") == []
    assert "nothing to undo" in run("undo", "DEMO").stderr


def test_only_the_newest_copies_are_kept(stored):
    for rows in range(61, 74):
        saving.save_imported(History.of(PRICES.head(rows)))
    assert [copy.entry.rows for copy in earlier.copies("DEMO")] == list(range(72, 62, -1))


def test_a_damaged_copy_never_takes_the_place_of_sound_prices(stored):
    saving.save_imported(History.of(PRICES))
    earlier.copies("DEMO")[0].file.write_bytes(stored[:-20])
    assert (run("undo", "DEMO").exit_code, len(store.load("DEMO"))) == (1, 80)


def test_a_removed_symbol_is_listed_until_it_is_removed_for_good(stored):
    saving.remove("DEMO")
    assert [(copy.symbol, copy.replaced_by) for copy in earlier.removed()] == [("DEMO", "remove")]
    assert run("remove", "DEMO", "--for-good").exit_code == 0
    assert list(store.folder().rglob("*.parquet")) == []


def test_a_rename_takes_no_name_that_is_in_use(stored):
    store.save(made_up_prices(70, "TAKEN"))
    with pytest.raises(TickercastError, match="already stored"):
        saving.rename("DEMO", "taken")
    saving.rename("DEMO", " My fund ")
    saving.rename("my fund", "MY Fund")
    assert [(entry.symbol, entry.rows) for entry in store.listing()] == [("MY Fund", 60), ("TAKEN", 70)]
