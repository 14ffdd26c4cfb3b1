"""What the site holds, where it goes, and when it is updated."""

from dataclasses import asdict, replace
from datetime import UTC, datetime, time
from pathlib import Path

from flask import Blueprint, abort, flash, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, RadioField, SelectMultipleField, StringField, TimeField
from wtforms.validators import InputRequired, Length, Optional

from tickercast.prices import store
from tickercast.publishing.built import built_catalogue
from tickercast.publishing.contents import stock_data_origin
from tickercast.publishing.folder import RECEIPT, site_folder
from tickercast.publishing.plan import SitePlan, followed, load_pinned_plan, load_plan, pinned, save_plan
from tickercast.registry import PRETRAINED
from tickercast.server.admin.forms import (
    AdminForm,
    TickedSymbols,
    WholeNumberField,
    go,
    receives,
    stripped,
    watch,
)
from tickercast.server.jobs import files, queue, records, tasks
from tickercast.server.site import send_site_file
from tickercast.support.errors import TickercastError
from tickercast.support.home import home, symbol_of

ACTIONS = {
    "publish": ("Publish the site", tasks.publish),
    "preview": ("Preview the site", tasks.preview),
    "pack": ("Pack the site as a zip", tasks.pack),
}
USUAL_TIME = "22:30"
"""In UTC, after New York's close all year round."""

pages = Blueprint("publishing", __name__)


class SiteForm(AdminForm):
    symbols = RadioField(
        "Symbols", choices={"all": "Every symbol that I added", "ticked": "The symbols I tick"}, default="all"
    )
    symbol = TickedSymbols("Symbols")
    samples = BooleanField("Add the samples")
    models = RadioField(
        "Models", choices={"all": "Every current model", "ticked": "The families I tick"}, default="all"
    )
    model = SelectMultipleField("Models", choices=lambda: _families())
    title = StringField("Title", [Length(max=200)], filters=[stripped])
    opening = StringField("Opens on", filters=[stripped])
    live_services = BooleanField("Let visitors fetch prices from outside services")
    stock_data = StringField(
        "Keyless stock prices",
        filters=[stripped],
        description="Type off to offer only the other services, or the data set’s address if it has moved.",
    )
    folder = StringField(
        "Folder",
        filters=[stripped],
        description="On this machine. Files that tickercast didn’t make are never touched.",
    )

    def plan(self) -> SitePlan:
        """The saved plan with these choices, checked: a typo would stop every update from publishing."""
        symbols = self.symbol.data if self.symbols.data == "ticked" else None
        models = self.model.data if self.models.data == "ticked" else None
        if symbols == [] or models == []:
            raise TickercastError(f"Tick at least one {'symbol' if symbols == [] else 'model'} to publish.")
        stock_data_origin(self.stock_data.data or "")
        entries = store.readable() if symbols is None and not self.samples.data else []
        if entries and not any(entry.is_chosen for entry in entries):
            raise TickercastError(
                "Your symbols were all uploaded or only viewed, so none would be published. "
                "Tick those to publish, or choose “Add the samples”."
            )
        chosen = replace(
            load_pinned_plan(),
            ids={},
            chosen_on=datetime.now(UTC).isoformat(timespec="microseconds"),
            folder=self.folder.data and _full_folder(self.folder.data),
            symbols=symbols,
            models=models,
            title=self.title.data or SitePlan.title,
            opening=self.opening.data and _opening(self.opening.data, symbols, self.samples.data),
            samples=self.samples.data,
            live_services=self.live_services.data,
            stock_data=self.stock_data.data or "",
        )
        return pinned(chosen)


class NightlyForm(AdminForm):
    scheduled = BooleanField("Update every day")
    time = TimeField("At, in UTC", [Optional()])
    rows = WholeNumberField(
        "Continue a model after this many new days",
        [InputRequired()],
        least=0,
        description="0 for never.",
    )


@pages.get("/publishing")
def index() -> ResponseReturnValue:
    """The Publish page. With `?job=`, the form holds that job's choices in place of the saved ones."""
    saved, job = load_pinned_plan(), request.args.get("job", type=int)
    tried = records.find(job).arguments.get("plan") if job else None
    plan, entries = followed(SitePlan(**tried) if tried else saved)[0], store.readable()
    by_default = [entry for entry in entries if entry.is_chosen]
    choices = asdict(plan) | {
        "symbols": "ticked" if entries and (plan.symbols is not None or not by_default) else "all",
        "symbol": plan.symbols,
        "models": "all" if plan.models is None else "ticked",
        "model": plan.models,
    }
    site = SiteForm.shown(**choices)
    if site.model.data is None:  # Ticking starts from all of them.
        site.model.data = [choice.value for choice in site.model.iter_choices()]
    at = time.fromisoformat(saved.update_at or USUAL_TIME)
    return render_template(
        "publishing.html",
        saved=saved,
        entries=entries,
        by_default=by_default,
        site=site,
        nightly=NightlyForm.shown(scheduled=bool(saved.update_at), time=at, rows=saved.retrain_after),
        jobs=records.recent(*ACTIONS, "update", limit=5),
    )


@pages.post("/publishing")
@receives(SiteForm, index)
def start(form: SiteForm) -> ResponseReturnValue:
    plan, action = form.plan(), request.form["action"]
    if action == "save":
        save_plan(plan)
        flash("Saved. The next update will follow these choices.", "good")
        return go(".index")
    if action == "publish" and not plan.folder:
        raise TickercastError("Name the folder to publish to, or download the site as a zip.")
    title, task = ACTIONS.get(action) or abort(400)
    return watch(queue.submit(title, task, plan=asdict(plan)))


@pages.post("/publishing/nightly")
@receives(NightlyForm, index)
def nightly(form: NightlyForm) -> ResponseReturnValue:
    if form.scheduled.data and form.time.data is None:
        raise TickercastError(f"Give the time of day, such as {USUAL_TIME}.")
    at, now = f"{form.time.data:%H:%M}" if form.scheduled.data else "", datetime.now(UTC).isoformat()
    save_plan(replace(load_pinned_plan(), update_at=at, scheduled_on=now, retrain_after=form.rows.data))
    if request.form.get("action") == "update":
        return watch(queue.submit("Update", tasks.update))
    flash(f"The update will run every day at {at} UTC." if at else "No update is scheduled.", "good")
    return go(".index")


@pages.get("/preview/<path:path>")
def preview(path: str) -> ResponseReturnValue:
    return _site_file(files.preview(), path)


@pages.get("/site/<path:path>")
def published(path: str) -> ResponseReturnValue:
    """The site in the saved folder, as its host would serve it."""
    folder = Path(load_plan().folder).expanduser()
    return _site_file(folder, path) if folder.is_absolute() and (folder / RECEIPT).is_file() else abort(404)


def _site_file(folder: Path, path: str) -> ResponseReturnValue:
    if path == "sw.js":  # It would keep a copy that outlives both the next preview and signing out.
        abort(404)
    response = send_site_file(folder.resolve(), path)
    response.headers["Content-Security-Policy"] = "frame-ancestors 'self'"  # Its pages carry their own.
    return response


def _families() -> list[str]:
    """The pretrained model, and the families that some symbol has a current model of."""
    promoted = {pointer.parent.name for pointer in home().glob("models/[!.]*/*/current.json")}
    return list(dict.fromkeys([PRETRAINED, *sorted(map(symbol_of, promoted))]))


def _full_folder(typed: str) -> str:
    folder = site_folder(typed)
    if not folder.is_absolute():
        raise TickercastError(f"Give the folder's full path, such as ~/site. Received: {folder}.")
    return str(folder)


def _opening(typed: str, symbols: list[str] | None, samples: bool) -> str:
    held = symbols or [entry.symbol for entry in store.listing() if entry.is_chosen]
    if samples or not held:
        held = held + [listing["symbol"] for listing in built_catalogue()["symbols"]]
    for symbol in held:
        if symbol.upper() == typed.upper():
            return symbol
    raise TickercastError(f"The site can’t open on {typed}, which is not among its symbols.")
