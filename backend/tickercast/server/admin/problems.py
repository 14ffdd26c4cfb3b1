"""The error pages, which say what went wrong and look like the other pages."""

from flask import Flask, render_template
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from tickercast.support.errors import TickercastError

_BY_STATUS = {
    400: "Something that this page needs is missing from its address. Go back, and follow its link again.",
    404: "There is nothing here. It may have been removed.",
    405: "This address only takes a form. Go back, and send the form from its page.",
    413: "One upload holds at most 100 MB and 10,000 files. Upload them in several parts.",
    429: "There have been too many tries. Wait a while, or restart tickercast and use its sign-in link.",
    500: "Something unexpected went wrong. The terminal that runs tickercast has the details.",
}


def explain_on(app: Flask) -> None:
    for kind in (TickercastError, OSError, HTTPException):
        app.register_error_handler(kind, _explain)


def _explain(error: Exception) -> ResponseReturnValue:
    if isinstance(error, CSRFError):
        status, message = 400, "This form has expired, so nothing was done. Reload its page and try again."
    elif isinstance(error, HTTPException):
        status = error.code or 500
        message = _BY_STATUS.get(status, error.description or "")
    elif isinstance(error, OSError):
        status, message = 507, f"A file could not be read or written: {error.strerror or error}."
    else:
        status, message = 400, str(error)
    return render_template("problem.html", problem=message), status
