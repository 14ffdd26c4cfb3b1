"""Upload anyone's forecasts, to have them scored."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.file import FileRequired, MultipleFileField
from wtforms import DateField, StringField
from wtforms.validators import DataRequired, Optional, Regexp

from tickercast.prices import store
from tickercast.server.admin.access import takes_uploads
from tickercast.server.admin.forms import TickedSymbols, receives, stripped, watch
from tickercast.server.admin.uploads import FileForm, keep_uploads
from tickercast.server.admin.wording import named
from tickercast.server.jobs import queue, records, tasks

pages = Blueprint("judging", __name__, url_prefix="/judge")


class JudgeForm(FileForm):
    files = MultipleFileField(
        "Forecast files",
        [FileRequired("Choose at least one.")],
        description="CSV, Excel or Parquet; up to 100 MB.",
    )
    symbol = TickedSymbols("Symbols", [DataRequired("Tick those that were forecast.")])
    horizons = StringField(
        "Days ahead",
        [Optional(), Regexp(r"\d{1,3}([\s,]+\d{1,3})*$", message="Type trading days, such as 1, 5.")],
        filters=[stripped],
    )
    start = DateField("First day", [Optional()])


@pages.get("")
def index() -> ResponseReturnValue:
    """The form for judging outside forecasts, with each `?symbol=` ticked."""
    entries = store.readable()
    ticked = request.args.getlist("symbol") or [entry.symbol for entry in entries if len(entries) == 1]
    return render_template(
        "judging.html",
        entries=entries,
        form=JudgeForm.shown(symbol=ticked),
        jobs=records.recent("judge", limit=5),
    )


@pages.post("")
@takes_uploads
@receives(JudgeForm, index)
def start(form: JudgeForm) -> ResponseReturnValue:
    batch, names = keep_uploads(form.files.data)
    job = queue.submit(
        f"Judge {named(names, 'files')} on {named(form.symbol.data)}",
        tasks.judge,
        batch=batch,
        symbols=form.symbol.data,
        horizons=list(map(int, form.horizons.data.replace(",", " ").split())),
        start=form.start.data,
        reading=form.notation(),
    )
    return watch(job)
