"""The admin as a Flask app of its own. Importing it loads pandas, so `serve` does that once it listens."""

import mimetypes
from collections.abc import Sequence
from contextlib import suppress

from flask import Flask, Response, render_template
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from tickercast.prices import store
from tickercast.server.admin import access, wording
from tickercast.server.admin.pages import jobs, judging, ledger, models, publishing, symbol, symbols, training
from tickercast.server.site import LOOPBACK_NAMES
from tickercast.support.errors import TickercastError

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
PAGES = (symbols, symbol, training, models, judging, publishing, ledger, jobs)
"""Symbols travel in their queries and forms, never in paths, so that any name works."""
_BY_STATUS = {
    400: "Something that this page needs is missing from its address. Go back, and follow its link again.",
    404: "There is nothing here. It may have been removed.",
    405: "This address only takes a form. Go back, and send the form from its page.",
    413: "One upload holds at most 100 MB and 10,000 files. Upload them in several parts.",
    429: "There have been too many tries. Wait a while, or restart tickercast and use its sign-in link.",
    500: "Something unexpected went wrong. The terminal that runs tickercast has the details.",
}


def create_admin(hosts: Sequence[str] = ()) -> Flask:
    """Make the admin's app. `hosts` are the names of a TLS proxy in front."""
    app = Flask(__package__)
    app.config.update(TRUSTED_HOSTS=[*LOOPBACK_NAMES, *hosts], SESSION_COOKIE_SECURE=bool(hosts))
    app.url_map.strict_slashes = False  # Behind a proxy, the redirect that adds one would lead to http.
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry often calls scripts plain text.
    access.protect(app)
    for kind in (TickercastError, OSError, HTTPException):
        app.register_error_handler(kind, _explain)
    app.after_request(_add_headers)
    app.jinja_env.filters.update(wording.FILTERS)
    app.jinja_env.globals.update(wording.GLOBALS)
    for page in PAGES:
        app.register_blueprint(page.pages)
    with suppress(OSError):
        store.listing()  # Only the first listing opens every file.
    return app


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def _explain(error: Exception) -> ResponseReturnValue:
    """Show an error on a page that looks like the others."""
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
