"""The shipped workflow's own commands, run night after night against a repository on disk."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from fakes import FakeEcb
from support import made_up_prices, run
from tickercast.api.update.symbol_list import read_symbol_list
from tickercast.ledger import storage
from tickercast.support.errors import TickercastError

ROOT = Path(__file__).parents[3]
COMMANDS = re.findall(
    r"(?m)^ +run: ((?:hosting/|tickercast ).*)", (ROOT / ".github/workflows/nightly.yml").read_text()
)

pytestmark = pytest.mark.skipif(os.name != "posix" or not shutil.which("git"), reason="needs sh and git")


def git(*arguments):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.run(["git", *who, *arguments], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def origin(tmp_path):
    """A fork whose list has one exchange rate and, knowingly, one of Yahoo's symbols."""
    fork = tmp_path / "fork"
    shutil.copytree(ROOT / "hosting", fork / "hosting")
    (fork / "hosting/symbols.txt").write_text("EURUSD\nDEMO yahoo\n")
    for step in (["init"], ["add", "."], ["commit", "-m", "Fork"]):
        git("-C", fork, *step)
    return fork


@pytest.fixture
def night(origin, tmp_path, monkeypatch, yahoo):
    """Run the workflow on a new runner, with prices up to so many weekdays ago."""

    def run_workflow(days_ago, before_saving=lambda: None):
        runner = tmp_path / f"runner{len(list(tmp_path.glob('runner*')))}"
        git("clone", "--depth", "1", origin.as_uri(), runner)
        monkeypatch.chdir(runner)
        monkeypatch.setenv("TICKERCAST_HOME", str(runner / "home"))
        prices = made_up_prices(300, start=pd.Timestamp.now().normalize() - pd.offsets.BDay(302)).head(
            300 - days_ago
        )
        yahoo.serve(prices)
        with FakeEcb() as ecb:
            ecb.serve("USD", prices.bars["close"] / 90)
            for program, *arguments in map(shlex.split, COMMANDS):
                if program == "tickercast":
                    assert run(*arguments).exit_code == 0
                    before_saving()
                else:
                    subprocess.run([program, *arguments], check=True, capture_output=True)
        return json.loads((runner / "public/catalogue.json").read_text())

    return run_workflow


def test_each_night_adds_a_commit_to_the_ledger_and_no_price_enters_the_history(origin, night):
    night(1)
    first = git("-C", origin, "rev-parse", "ledger")
    catalogue = night(0)

    assert [listing["symbol"] for listing in catalogue["symbols"]][:3] == ["EURUSD", "DEMO", "AAPL"]
    assert len(storage.entries("EURUSD")) == len(storage.entries("DEMO")) == 2
    assert git("-C", origin, "rev-parse", "ledger~1") == first
    assert set(git("-C", origin, "log", "--format=", "--name-only", "ledger").split()) == {"ledger.db"}


def test_a_ledger_that_has_moved_on_meanwhile_is_never_overwritten(origin, night):
    night(1)

    def push_another():
        commit = git("-C", origin, "commit-tree", "-p", "ledger", "-m", "Theirs", "ledger^{tree}").strip()
        git("-C", origin, "update-ref", "refs/heads/ledger", commit)

    with pytest.raises(subprocess.CalledProcessError):
        night(0, before_saving=push_another)
    assert git("-C", origin, "log", "-1", "--format=%s", "ledger") == "Theirs\n"


def test_the_shipped_list_holds_only_what_may_be_republished():
    assert set(read_symbol_list(ROOT / "hosting/symbols.txt").values()) == {"ecb"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_is_read_as_people_type_it(tmp_path, encoding):
    typed = 'Symbol,Source\r\n eurusd # café\r\n\r\n"^GSPC",Yahoo\r\nPETR4\tb3'
    (tmp_path / "list.txt").write_bytes(typed.encode(encoding))
    assert read_symbol_list(tmp_path / "list.txt") == {"EURUSD": "ecb", "^GSPC": "yahoo", "PETR4": "b3"}


@pytest.mark.parametrize(
    ("line", "words"),
    [("AAPL", 'write "AAPL yahoo"'), ("AAPL MSFT", "one symbol"), ("EUR/USD", "one symbol")],
)
def test_a_stock_is_published_only_with_its_source_named(tmp_path, line, words):
    (tmp_path / "list.txt").write_text(f"EURUSD\n{line}\n")
    with pytest.raises(TickercastError, match=f"line 2: .*{words}"):
        read_symbol_list(tmp_path / "list.txt")


def test_an_empty_list_does_not_stand_for_every_symbol(tmp_path):
    (tmp_path / "list.txt").write_text("# EURUSD\n")
    with pytest.raises(TickercastError, match="lists no symbol"):
        read_symbol_list(tmp_path / "list.txt")
