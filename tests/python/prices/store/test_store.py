"""The store under damage, kills, full disks and other writers."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd
import pytest

from support import made_up_prices, run, save_csv
from tickercast import library
from tickercast.prices import store
from tickercast.prices.history import History
from tickercast.prices.options import ReadOptions
from tickercast.prices.store.saving import save_imported
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically

PRICES = made_up_prices(60)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def start(*arguments, before=""):
    """The command in a process of its own, after some lines of Python."""
    code = f"import os, resource, signal\n{before}\nfrom tickercast.cli import main\nmain()"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def stored_files():
    return sorted(path.name for path in store.folder().iterdir() if path.name not in (".lock", "earlier"))


@pytest.mark.parametrize("symbol", ["^GSPC", "../outside", "a/b", ".", "M&M.NS", "茅台"])
def test_any_symbol_is_stored_inside_the_store_and_comes_back(symbol):
    store.save(made_up_prices(60, symbol))
    assert len(stored_files()) == 1
    assert [entry.symbol for entry in store.listing()] == [symbol]
    pd.testing.assert_frame_equal(store.load(symbol).bars, PRICES.bars, check_freq=False)


def test_a_damaged_byte_anywhere_gives_the_right_prices_or_an_error():
    right = store.save(made_up_prices(5))
    path = store.folder() / "DEMO.parquet"
    whole, refused = path.read_bytes(), 0
    for place in range(0, len(whole), 3):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x11]) + whole[place + 1 :])
        assert len(store.listing()) == 1
        try:
            assert store.load("DEMO").bars.equals(right.bars)
        except TickercastError:
            refused += 1
    assert refused > 100


def test_a_damaged_file_is_reported_and_kept_when_it_is_replaced(yahoo):
    for symbol in ("DEMO", "FINE"):
        store.save(made_up_prices(60, symbol))
    (store.folder() / "DEMO.parquet").write_bytes(b"PAR1 and no more")
    listed = run("list")
    assert "FINE" in listed.stdout
    assert "DEMO are damaged" in listed.stderr
    with pytest.raises(TickercastError, match="Fetch or import them again"):
        library.load("DEMO")
    yahoo.serve(PRICES)
    assert run("fetch", "DEMO").exit_code == 0
    assert stored_files() == ["DEMO.damaged", "DEMO.parquet", "FINE.parquet"]


def test_a_newer_format_is_neither_misread_nor_overwritten(monkeypatch, tmp_path):
    with monkeypatch.context() as later:
        later.setattr(store, "FORMAT", store.FORMAT + 1)
        store.save(PRICES)
    assert "newer tickercast" in store.listing()[0].problem
    assert "newer tickercast" in run("import", save_csv(PRICES, tmp_path)).stderr


@posix_only
@pytest.mark.parametrize("command", ["fetch", "import"])
def test_a_kill_in_the_middle_of_writing_leaves_the_earlier_data_whole(yahoo, tmp_path, command):
    yahoo.serve(PRICES)
    run("fetch", "DEMO")
    longer = made_up_prices(600)
    yahoo.serve(longer)
    wanted = "DEMO" if command == "fetch" else save_csv(longer, tmp_path)
    kill_after_the_rows = (
        "import pyarrow.parquet as pq\n"
        "pq.ParquetWriter.add_key_value_metadata = lambda *_: os.kill(os.getpid(), signal.SIGKILL)"
    )
    killed = start(command, wanted, before=kill_after_the_rows)
    killed.communicate()
    assert (killed.returncode, len(stored_files())) == (-signal.SIGKILL, 2)
    assert [entry.rows for entry in store.listing()] == [len(store.load("DEMO"))] == [60]

    assert run(command, wanted).exit_code == 0
    assert (len(store.load("DEMO")), stored_files()) == (600, ["DEMO.parquet"])


@posix_only
def test_a_full_disk_gives_a_message_and_loses_nothing(tmp_path):
    store.save(PRICES)
    limit = (
        "resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))\nimport sys; sys.dont_write_bytecode = True"
    )
    _, errors = start("import", save_csv(made_up_prices(600), tmp_path), before=limit).communicate()
    assert "DEMO could not be saved" in errors
    assert "Traceback" not in errors
    assert (len(store.load("DEMO")), stored_files()) == (60, ["DEMO.parquet"])


@posix_only
def test_a_failed_write_names_its_target_and_not_the_draft(tmp_path):
    with pytest.raises(OSError, match=r"chart\.png"), atomically(tmp_path / "chart.png") as draft:
        draft.read_bytes()


def test_ctrl_c_ends_a_fetch_that_is_waiting_and_keeps_what_it_had(yahoo):
    waiting, released = threading.Event(), threading.Event()
    yahoo.serve(PRICES)
    yahoo.answer("SLOW", lambda request: (waiting.set(), released.wait()))
    fetch = start("fetch", "DEMO", "SLOW", before="signal.signal(signal.SIGINT, signal.default_int_handler)")
    try:
        assert waiting.wait(60)
        fetch.send_signal(signal.SIGINT)
        assert fetch.communicate(timeout=9)[1].strip() == "Aborted!"  # the request gives up after 10 s
    finally:
        released.set()
        fetch.kill()
    assert stored_files() == ["DEMO.parquet"]


def test_writers_at_the_same_time_lose_none_of_each_others_rows():
    pieces = [History("DEMO", PRICES.bars.iloc[start : start + 4]) for start in range(0, 60, 4)]
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(partial(save_imported, options=ReadOptions(join="as-is")), pieces))
    assert len(store.load("DEMO")) == 60


@posix_only
def test_fetch_and_import_leave_tensorflow_and_selenium_alone(yahoo, tmp_path):
    yahoo.serve(made_up_prices(60, "LIVE"))
    forbid = "import sys; sys.modules.update(tensorflow=None, keras=None, selenium=None)"
    both = [start("fetch", "LIVE", before=forbid), start("import", save_csv(PRICES, tmp_path), before=forbid)]
    assert [(process.communicate()[1], process.returncode) for process in both] == [("", 0)] * 2
    assert stored_files() == ["DEMO.parquet", "LIVE.parquet"]
