import inspect
import json
import logging
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tickercast.publishing.plan import SitePlan, save_plan
from tickercast.server.jobs import files, queue, records, tasks
from tickercast.support.progress import track

FORMAT_1_HOME = Path(__file__).parents[3] / "cases" / "format-1" / "home"


def test_a_job_is_cancelled_while_it_waits_or_runs(admin, monkeypatch):
    steps = []

    def slow(run, **arguments):
        for symbol in "AB":
            for _ in track([1], symbol, 1):
                steps.append(symbol)
                records.cancel(run.number)

    monkeypatch.setitem(tasks.TASKS, "fetch", slow)
    waiting, running = (queue.submit("Fetch", tasks.fetch) for _ in range(2))

    admin.job(f"jobs/{waiting}/cancel")

    assert [records.find(number).state for number in (waiting, running)] == ["cancelled"] * 2
    assert steps == ["A"]


def test_a_job_outlives_any_number_of_restarts_but_not_four_crashes():
    number, states = queue.submit("Fetch", tasks.fetch), []
    for crashed in [False] * 5 + [True] * 4:
        records.change(number, ("queued",), state="running")
        records.interrupt(crashed=crashed)
        states.append(records.find(number).state)

    assert states == ["queued"] * 8 + ["failed"]


FORMAT_1_KEYWORDS = {
    "fetch": "symbols source replace",
    "upload": "batch replace reading",
    "train": "family symbols extras resume promote settings",
    "find_rate": "family symbol extras settings",
    "reproduce": "family symbol settings",
    "backtest": "symbol models start",
    "promote": "symbol family number",
    "publish": "plan",
    "preview": "plan",
    "pack": "plan",
    "update": "",
}


@pytest.mark.parametrize(("kind", "keywords"), FORMAT_1_KEYWORDS.items())
def test_every_task_takes_the_name_and_keywords_that_format_1_stored(kind, keywords):
    assert inspect.signature(tasks.TASKS[kind]).bind("run", **dict.fromkeys(keywords.split()))


def test_a_format_1_queue_shows_its_jobs_runs_those_that_wait_and_keeps_its_zip(admin, home):
    shutil.copytree(FORMAT_1_HOME, home, dirs_exist_ok=True)
    (home / "admin" / "site.zip").write_bytes(b"packed")
    plan = json.loads((home / "plan.json").read_text())
    asked = json.dumps({"plan": {name: value for name, value in plan.items() if name != "format"}})
    with closing(sqlite3.connect(home / "admin" / "jobs.db")) as database, database:
        database.execute("UPDATE jobs SET result = replace(result, '0.1842804253101349', 'NaN')")
        database.executemany(
            "INSERT INTO jobs (kind, title, state, created, arguments) VALUES (?, 'Old', ?, 1.0, ?)",
            [("pack", "done", asked), ("preview", "queued", asked)],
        )

    files.move_shared_zip()
    admin.work()

    assert "DEMO/gru@1" in admin.get("/admin/jobs/1").text
    assert b"<svg" in admin.get("/admin/jobs/1/chart.svg").data
    assert admin.get("/admin/jobs/2/site.zip").data == b"packed"
    assert (records.find(3).succeeded, "1 symbol" in records.find(3).message) == (True, True)


def test_a_fetch_does_not_wait_for_the_slow_lane(monkeypatch):
    monkeypatch.setitem(tasks.TASKS, "fetch", lambda run: "Fetched.")
    numbers = queue.submit("Update", tasks.update), queue.submit("Fetch", tasks.fetch)

    queue.run_waiting("quick")

    assert [records.find(number).state for number in numbers] == ["queued", "done"]


def test_a_job_that_warned_does_not_say_a_plain_done(admin, monkeypatch):
    def fetch(run):
        logging.getLogger("tickercast.sources").warning("Left out A. Lower `rate`.")
        return "Stored B."

    monkeypatch.setitem(tasks.TASKS, "fetch", fetch)
    number = queue.submit("Fetch", tasks.fetch)
    admin.work()

    assert "Done, with warnings" in admin.get("/admin/jobs").text
    assert '"notice warn">Left out A. Lower “Learning rate”.' in admin.get(f"/admin/jobs/{number}").text


def test_a_scheduled_update_is_queued_once_a_day_even_if_its_minute_was_missed(admin, monkeypatch):
    now = datetime.now(UTC)
    admin.send("publishing/nightly", scheduled="on", time=f"{now + timedelta(hours=2):%H:%M}", rows=20)

    counts = []
    for hours in (1, 5, 6, 25, 27):
        moment = now + timedelta(hours=hours)
        monkeypatch.setattr(records.time, "time", moment.timestamp)
        queue.submit_scheduled_update(moment)
        counts.append(len(records.recent("update")))

    assert counts == [0, 1, 1, 1, 2]


def test_a_failed_update_shows_on_the_first_page(admin, tmp_path):
    assert "last update failed" not in admin.get("/admin/").text
    save_plan(SitePlan(str(tmp_path / "site"), ["GONE"]))

    admin.job("publishing/nightly", action="update", rows=20)

    assert "last update failed" in admin.get("/admin/").text


def test_a_damaged_or_newer_job_database_is_named(admin, home):
    queue.submit("Fetch", tasks.fetch)
    file = home / "admin" / "jobs.db"

    sqlite3.connect(file).execute("PRAGMA user_version = 2").connection.close()
    assert "written by a newer tickercast" in admin.get("/admin/jobs").text
    file.write_bytes(b"not a database" * 100)
    assert "jobs.db is damaged" in admin.get("/admin/jobs").text


def test_a_fault_in_a_job_is_logged_and_stops_no_other(admin, monkeypatch):
    monkeypatch.setitem(tasks.TASKS, "fetch", lambda run, divisor: str(1 / divisor))
    faulty, sound = (queue.submit("Fetch", tasks.fetch, divisor=divisor) for divisor in (0, 1))

    admin.work()

    assert [records.find(number).state for number in (faulty, sound)] == ["failed", "done"]
    assert "ZeroDivisionError" in admin.get(f"/admin/jobs/{faulty}/log").text
    assert "ZeroDivisionError" not in admin.get(f"/admin/jobs/{faulty}").text
