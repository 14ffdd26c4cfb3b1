"""What the site holds, where it goes, and when it is updated."""

from dataclasses import asdict, replace
from datetime import UTC, datetime, time

from flask import abort, flash, render_template, request, send_from_directory
from flask.typing import ResponseReturnValue

from tickercast.admin import stored
from tickercast.admin.forms import back_to, go, parsed, queued, stored_symbols, text, ticked
from tickercast.errors import TickercastError
from tickercast.jobs import files, records
from tickercast.plan import Plan, load_plan, save_plan, site_folder
from tickercast.registry import PRETRAINED
from tickercast.server import send_site_file

ACTIONS = {"publish": "Publish the site", "preview": "Preview the site", "pack": "Pack the site as a zip"}


def index() -> ResponseReturnValue:
    return render_template(
        "publishing.html",
        plan=load_plan(),
        entries=stored.readable_symbols(),
        families=list(dict.fromkeys([PRETRAINED, *stored.promoted_families()])),
        jobs=records.recent(*ACTIONS, "update", limit=5),
    )


@back_to(index)
def start() -> ResponseReturnValue:
    plan, action = _chosen_plan(), text("action")
    if action == "publish" and not plan.folder:
        raise TickercastError("Name the folder to publish to, or download the site as a zip.")
    save_plan(plan)
    if action in ACTIONS:
        return queued(action, ACTIONS[action], plan=asdict(plan))
    flash("Saved. The next update will follow these choices.", "good")
    return go("publishing_index")


@back_to(index)
def nightly() -> ResponseReturnValue:
    at = parsed("time", lambda typed: f"{time.fromisoformat(typed):%H:%M}", "a time such as 22:30")
    rows = parsed("rows", int, "a whole number") or 0
    if rows < 0 or (ticked("scheduled") and not at):
        raise TickercastError("Give a time of day, and a number of rows that is 0 or more.")
    at, now = at if at and ticked("scheduled") else "", datetime.now(UTC).isoformat()
    save_plan(replace(load_plan(), update_at=at, scheduled_on=now, retrain_after=rows))
    if text("action") == "update":
        return queued("update", "Update")
    flash(f"The update will run every day at {at} UTC." if at else "No update is scheduled.", "good")
    return go("publishing_index")


def download() -> ResponseReturnValue:
    return send_from_directory(files.site_zip().parent.resolve(), files.site_zip().name, as_attachment=True)


def preview(path: str) -> ResponseReturnValue:
    if path == "sw.js":  # It would keep a copy that outlives both the next preview and signing out.
        abort(404)
    response = send_site_file(files.preview().resolve(), path)
    response.headers["Content-Security-Policy"] = "frame-ancestors 'self'"  # Its pages carry their own.
    return response


def _chosen_plan() -> Plan:
    symbols = stored_symbols("symbol") if text("symbols") == "ticked" else None
    models = request.form.getlist("model") if text("models") == "ticked" else None
    if symbols == [] or models == []:
        raise TickercastError(f"Tick at least one {'symbol' if symbols == [] else 'model'} to publish.")
    folder = site_folder(text("folder")) if text("folder") else None
    if folder and not folder.is_absolute():
        raise TickercastError(f"Give the folder's full path, such as ~/site. Received: {folder}.")
    return replace(
        load_plan(),
        folder=str(folder or ""),
        symbols=symbols,
        models=models,
        title=text("title")[:200] or Plan.title,
        opening=text("opening"),
        samples=ticked("samples"),
    )
