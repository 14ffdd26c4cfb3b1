"""What the site holds, where it goes, and when it is updated."""

from dataclasses import asdict, replace
from datetime import UTC, datetime, time

from flask import abort, flash, render_template, request, send_from_directory
from flask.typing import ResponseReturnValue

from tickercast.publishing.built import built_catalogue
from tickercast.publishing.plan import Plan, load_plan, save_plan, site_folder
from tickercast.registry import PRETRAINED
from tickercast.server.admin import stored
from tickercast.server.admin.forms import back_to, go, parsed, queued, stored_symbols, text, ticked
from tickercast.server.jobs import files, records
from tickercast.server.site import send_site_file
from tickercast.support.errors import TickercastError

ACTIONS = {"publish": "Publish the site", "preview": "Preview the site", "pack": "Pack the site as a zip"}


def index() -> ResponseReturnValue:
    """With `?job=`, the form holds that job's choices in place of the saved ones."""
    saved, job = load_plan(), request.args.get("job", type=int)
    tried = records.find(job).arguments.get("plan") if job else None
    return render_template(
        "publishing.html",
        saved=saved,
        plan=Plan(**tried) if tried else saved,
        entries=stored.readable_symbols(),
        families=list(dict.fromkeys([PRETRAINED, *stored.promoted_families()])),
        jobs=records.recent(*ACTIONS, "update", limit=5),
    )


@back_to(index)
def start() -> ResponseReturnValue:
    plan, action = _chosen_plan(), text("action")
    if action == "publish" and not plan.folder:
        raise TickercastError("Name the folder to publish to, or download the site as a zip.")
    if action in ("publish", "save"):  # What is only tried out must not go online with the next update.
        save_plan(plan)
    if action in ACTIONS:
        return queued(action, ACTIONS[action], plan=asdict(plan))
    flash("Saved. The next update will follow these choices.", "good")
    return go("publishing_index")


@back_to(index)
def nightly() -> ResponseReturnValue:
    at = parsed("time", lambda typed: f"{time.fromisoformat(typed):%H:%M}", "The time", "like 22:30")
    rows = parsed("rows", int, "The number of days", "a whole number") or 0
    if rows < 0 or (ticked("scheduled") and not at):
        raise TickercastError("Give a time of day, and a number of days that is 0 or more.")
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
        opening=_opening(symbols),
        samples=ticked("samples"),
    )


def _opening(symbols: list[str] | None) -> str:
    """A slip that was saved would stop every update from publishing."""
    held = symbols or [entry.symbol for entry in stored.symbols() if entry.fetched_at]
    if ticked("samples") or not held:
        held = held + [listing["symbol"] for listing in built_catalogue()["symbols"]]
    found = next((symbol for symbol in held if symbol.upper() == text("opening").upper()), "")
    if text("opening") and not found:
        raise TickercastError(f"The site can’t open on {text('opening')}, which is not among its symbols.")
    return found
