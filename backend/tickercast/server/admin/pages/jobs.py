"""The queue, and one job as it runs."""

from flask import Blueprint, Response, abort, render_template, send_from_directory
from flask.typing import ResponseReturnValue

from tickercast.server.admin import charts, wording
from tickercast.server.admin.forms import watch
from tickercast.server.admin.paging import paged
from tickercast.server.jobs import files, records

LINES_SHOWN = 200
ONE = "/<int(max=999999999):number>"

pages = Blueprint("jobs", __name__, url_prefix="/jobs")


@pages.get("")
def index() -> ResponseReturnValue:
    return render_template("jobs.html", page=paged(records.recent(), lambda job: job.title))


@pages.get(ONE)
def show(number: int) -> ResponseReturnValue:
    job = records.find(number)
    lines = [(at, text.partition("\nTraceback")[0]) for at, text in records.lines(number, LINES_SHOWN)]
    return render_template("job.html", job=job, lines=lines, site_is_kept=_site_is_kept(job))


@pages.get(f"{ONE}/log")
def log(number: int) -> ResponseReturnValue:
    lines = (f"{wording.moment(at, '%Y-%m-%dT%H:%M:%SZ')} {text}\n" for at, text in records.lines(number))
    return Response(wording.in_fields("".join(lines), records.find(number).kind), mimetype="text/plain")


@pages.get(f"{ONE}/chart.svg")
def chart(number: int) -> ResponseReturnValue:
    result = records.find(number).result
    if result.get("sweep"):
        return charts.send(charts.rate_chart(result["sweep"]))
    return charts.send(charts.loss_chart(result.get("curve") or abort(404)))


@pages.get(f"{ONE}/picture")
def picture(number: int) -> ResponseReturnValue:
    file = files.picture(number).resolve()
    return send_from_directory(file.parent, file.name)


@pages.get(f"{ONE}/site.zip")
def download(number: int) -> ResponseReturnValue:
    file = files.site_zip(number).resolve()
    return send_from_directory(file.parent, file.name, as_attachment=True, download_name="site.zip")


@pages.post(f"{ONE}/cancel")
def cancel(number: int) -> ResponseReturnValue:
    records.cancel(number)
    return watch(number)


@pages.post(f"{ONE}/retry")
def retry(number: int) -> ResponseReturnValue:
    records.retry(number)
    return watch(number)


def _site_is_kept(job: records.Job) -> bool:
    """Whether the preview or the zip that this job made can still be had."""
    if job.kind == "preview":
        latest = max(records.recent("preview"), key=lambda other: other.started or 0)
        return latest.id == job.id and job.result.get("made_site", job.succeeded)
    return files.site_zip(job.id).exists()
