"""A real server and its worker, killed in the middle of each kind of work, and a disk that fills up."""

import hashlib
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
from base64 import b64encode
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import psutil
import pytest

from fakes import chart, reply
from serving import Server, eventually, finished
from support import made_up_prices, run
from tickercast import registry
from tickercast.prices import store
from tickercast.server.jobs import records

pytestmark = pytest.mark.slow


def whole_site(folder):
    """Its symbols, once every file that it lists is found intact."""
    listed = json.loads((folder / "offline.js").read_text().partition("=")[2].strip(" ;\n"))
    for file in listed:
        assert (
            b64encode(hashlib.sha256((folder / file["url"]).read_bytes()).digest()).decode() == file["sha256"]
        )
    symbols = json.loads((folder / "catalogue.json").read_text())["symbols"]
    assert all((folder / listing["file"]).is_file() for listing in symbols)
    return [listing["symbol"] for listing in symbols]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def servers():
    """The last is the one that runs."""
    started = [Server().sign_in()]
    yield started
    started[-1].kill()


def kill(victim, servers, check=lambda: None):
    """A worker comes back by itself, and a server is started again."""
    worker = servers[-1].worker()
    (worker if victim == "worker" else servers[-1]).kill()
    eventually(lambda: has_ended(worker))
    check()
    if victim == "server":
        servers.append(Server().sign_in())


either = pytest.mark.parametrize("victim", ["worker", "server"])


def says_it_was_interrupted(server, number):
    return "Interrupted" in server.visitor.get(f"{server.url}admin/jobs/{number}").text


def test_ctrl_c_stops_the_worker_too_and_its_job_waits_for_the_next_start(yahoo, servers):
    stopped = []
    yahoo.answer("DEMO", lambda _: eventually(lambda: stopped) and reply(""))
    number, worker = servers[-1].queue("symbols/fetch", symbols="DEMO"), servers[-1].worker()
    eventually(lambda: "DEMO" in yahoo.asked)  # A server asks for its opening symbol too.

    servers[-1].process.send_signal(signal.SIGINT)
    stopped.append(eventually(lambda: has_ended(worker)))

    job = records.find(number)
    assert (servers[-1].process.wait(), job.state, job.interruptions, job.crashes) == (0, "queued", 1, 0)


@either
def test_a_killed_fetch_keeps_the_stored_prices_and_then_finishes(yahoo, servers, victim):
    store.save(made_up_prices(60), fetched_at=datetime.now(UTC))
    killed = []
    yahoo.answer("DEMO", lambda _: eventually(lambda: killed) and reply(chart(made_up_prices(70))))
    number = servers[-1].queue("symbols/refresh")
    eventually(lambda: "DEMO" in yahoo.asked)  # A server asks for its opening symbol too.

    kill(victim, servers, lambda: killed.append(len(store.load("DEMO"))))

    assert (killed, finished(number).state, len(store.load("DEMO"))) == ([60], "done", 70)
    assert says_it_was_interrupted(servers[-1], number)


def test_a_killed_training_resumes_from_its_checkpoint_ahead_of_the_jobs_that_waited(servers, home):
    store.save(made_up_prices(6000, start="2000-01-03"))
    number = servers[-1].queue("training", family="gru", symbol="DEMO", units="8", epochs=8, promote="on")
    waiting = servers[-1].queue("publishing", action="preview", symbols="ticked", symbol="DEMO")
    folder, seen = home / "models" / ".checkpoints", [[]]

    def checkpoints():
        return [file.read_bytes() for file in folder.glob("[!.]*")]

    for victim in ("worker", "server"):
        eventually(lambda: checkpoints() != seen[-1])
        kill(victim, servers, lambda: seen.append(checkpoints()))

    assert (finished(number).state, "gru" in finished(waiting).message) == ("done", True)
    epochs = re.findall(r"checkpoint after epoch (\d)", str(records.lines(number)))
    assert (len(epochs), epochs[0] < epochs[1]) == (2, True)
    [version] = registry.versions()
    assert (version.is_current, len(version.card["history"]["loss"])) == (True, 8)
    assert says_it_was_interrupted(servers[-1], number)


@either
def test_a_killed_publish_leaves_the_live_site_whole_and_then_finishes(servers, victim, tmp_path, home):
    site, symbols, seen = tmp_path / "site", ["OLD", "NEW"], []
    recently = pd.Timestamp.now().normalize() - pd.offsets.BDay(202)  # So that there is a ledger.
    for symbol in symbols:
        store.save(made_up_prices(200, symbol, start=recently))
    run("publish", site, "OLD")
    ledger = sqlite3.connect(home / "ledger.db")
    ledger.execute("BEGIN EXCLUSIVE")  # Publishing waits for it, with its first files written.
    chosen = {"symbols": "ticked", "symbol": symbols, "title": "New"}
    number = servers[-1].queue("publishing", action="publish", folder=site, **chosen)
    eventually((site / ".tickercast-draft" / "index.html").exists)

    kill(victim, servers, lambda: seen.append(whole_site(site)))
    ledger.close()

    assert (seen, finished(number).state, whole_site(site)) == ([["OLD"]], "done", symbols)
    assert not (site / ".tickercast-draft").exists()


def test_a_full_disk_loses_nothing(tmp_path):
    """Runs the test below on a small disk of its own, which only its process can see."""
    mount = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=40m none "$0" && exec "$@"', tmp_path]
    if not shutil.which("unshare") or subprocess.run([*mount, "true"], capture_output=True).returncode:
        pytest.skip("needs Linux user namespaces, to make a small disk")
    test = f"{__file__}::fill_the_disk"
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-o", "python_functions=fill_", test]

    done = subprocess.run(
        [*mount, *command], env=os.environ | {"DISK": str(tmp_path)}, capture_output=True, text=True
    )

    assert "1 passed" in done.stdout, done.stdout + done.stderr


def fill_the_disk(yahoo, monkeypatch):
    disk = Path(os.environ["DISK"])
    site, ballast, room = disk / "site", disk / "ballast", []
    monkeypatch.setenv("TICKERCAST_HOME", str(disk / "home"))
    yahoo.serve(made_up_prices(400))
    assert run("update", "DEMO", "--to", site).exit_code == 0
    store.save(made_up_prices(400, "OTHER"))
    yahoo.requests.clear()
    yahoo.answer("DEMO", lambda _: eventually(lambda: room) and reply(chart(made_up_prices(410))))

    with Server().sign_in() as server:
        number = server.queue("symbols/refresh")
        eventually(lambda: "DEMO" in yahoo.asked)  # A server asks for its opening symbol too.
        with pytest.raises(OSError, match="No space"):
            ballast.write_bytes(bytes(40 * 1024**2))
        room.append("none")

        for command in (["update"], ["update", "OTHER"]):
            failed = run(*command, "--to", site)
            assert (failed.exit_code, "No space left" in failed.stderr) == (1, True)
        failed = run("train", "gru", "OTHER", "--units", 2, "--window", 2, "--epochs", 1)
        assert (failed.exit_code, "No space left" in failed.stderr, registry.versions()) == (1, True, [])
        for page in ("", "jobs", "publishing"):
            assert server.visitor.get(f"{server.url}admin/{page}").ok
        with pytest.raises(AssertionError, match="disk has room"):
            server.queue("symbols/fetch", symbols="OTHER")
        assert (whole_site(site), len(store.load("DEMO"))) == (["DEMO"], 400)

        ballast.unlink()
        assert "No space left" in finished(number).message
        assert finished(server.queue(f"jobs/{number}/retry")).state == "done"
        assert len(store.load("DEMO")) == 410
