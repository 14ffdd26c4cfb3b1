import json
import sqlite3
from datetime import UTC, datetime, timedelta

from tickercast.publishing.plan import Plan, save_plan
from tickercast.server.jobs import queue, records, tasks
from tickercast.support.progress import track


def test_a_job_is_cancelled_while_it_waits_or_runs(admin, monkeypatch):
    steps = []

    def slow(run, **arguments):
        for symbol in "AB":
            for _ in track([1], symbol, 1):
                steps.append(symbol)
                records.cancel(run.number)

    monkeypatch.setattr(tasks, "fetch", slow)
    waiting, running = (queue.submit("fetch", "Fetch") for _ in range(2))

    admin.job(f"jobs/{waiting}/cancel")

    assert [records.find(number).state for number in (waiting, running)] == ["cancelled"] * 2
    assert steps == ["A"]


def test_a_job_outlives_any_number_of_restarts_but_not_four_crashes():
    number, states = queue.submit("fetch", "Fetch"), []
    for crashed in [False] * 5 + [True] * 4:
        records.change(number, ("queued",), state="running")
        records.interrupt(crashed=crashed)
        states.append(records.find(number).state)

    assert states == ["queued"] * 8 + ["failed"]


def test_the_queue_holds_no_pickle():
    queue.submit("fetch", "Fetch")

    [message] = queue.lanes()[0].huey.storage.enqueued_items()
    assert json.loads(message)["value"]["args"] == [1]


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
    save_plan(Plan(str(tmp_path / "site"), ["GONE"]))

    admin.job("publishing/nightly", action="update", rows=20)

    assert "last update failed" in admin.get("/admin/").text


def test_a_damaged_queue_loses_no_job(admin, home):
    (home / "admin" / "queue.db").write_bytes(b"not a database" * 100)

    assert admin.job("publishing", action="preview").state == "done"


def test_a_damaged_or_newer_job_database_is_named(admin, home):
    queue.submit("fetch", "Fetch")
    file = home / "admin" / "jobs.db"

    sqlite3.connect(file).execute("PRAGMA user_version = 2").connection.close()
    assert "written by a newer tickercast" in admin.get("/admin/jobs").text
    file.write_bytes(b"not a database" * 100)
    assert "jobs.db is damaged" in admin.get("/admin/jobs").text


def test_a_fault_in_a_job_is_logged_and_stops_no_other(admin, monkeypatch):
    monkeypatch.setattr(tasks, "fetch", lambda run, divisor: str(1 / divisor))
    faulty, sound = (queue.submit("fetch", "Fetch", divisor=divisor) for divisor in (0, 1))

    admin.work()

    assert [records.find(number).state for number in (faulty, sound)] == ["failed", "done"]
    assert "ZeroDivisionError" in admin.get(f"/admin/jobs/{faulty}/log").text
