"""The queue, and one job as it runs."""

from flask import Response, render_template, send_from_directory
from flask.typing import ResponseReturnValue

from tickercast.server.admin import wording
from tickercast.server.admin.charts import loss_chart, rate_chart
from tickercast.server.admin.forms import go, paged
from tickercast.server.jobs import files, queue, records

LINES_SHOWN = 200


def index() -> ResponseReturnValue:
    return render_template("jobs.html", page=paged(records.recent(), lambda job: job.title))


def show(number: int) -> ResponseReturnValue:
    job = records.find(number)
    sweep = job.result.get("sweep")
    chart = rate_chart(sweep) if sweep else loss_chart(job.result.get("curve", []))
    return render_template("job.html", job=job, chart=chart, lines=records.lines(number, LINES_SHOWN))


def log(number: int) -> ResponseReturnValue:
    lines = (f"{wording.moment(at, '%Y-%m-%dT%H:%M:%SZ')} {text}\n" for at, text in records.lines(number))
    return Response("".join(lines), mimetype="text/plain")


def picture(number: int) -> ResponseReturnValue:
    return send_from_directory(files.picture(number).parent.resolve(), files.picture(number).name)


def cancel(number: int) -> ResponseReturnValue:
    records.cancel(number)
    return go("jobs_show", number=number)


def retry(number: int) -> ResponseReturnValue:
    queue.retry(number)
    return go("jobs_show", number=number)
