"""Whatever goes wrong is said in words, on a page that looks like the others."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from tickercast.support.errors import TickercastError

_BY_STATUS = {
    404: "There is nothing here. It may have been removed.",
    413: "One upload holds at most 100 MB and 10,000 files. `tickercast import FILE` takes up to 2 GB.",
    429: "There have been too many tries. Wait a while, or restart tickercast and use its sign-in link.",
    500: "Something unexpected went wrong. The terminal that runs tickercast has the details.",
}


def explain_on(admin: Blueprint) -> None:
    for kind in (TickercastError, OSError, HTTPException):
        admin.register_error_handler(kind, _explain)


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
