"""The admin as a Flask app of its own. Importing it loads pandas, so `serve` does that once it listens."""

import mimetypes
from collections.abc import Sequence
from contextlib import suppress

from flask import Flask, Response

from tickercast.server.admin import access, listings, problems, wording
from tickercast.server.admin.pages import jobs, judging, ledger, models, publishing, symbol, symbols, training
from tickercast.server.site import LOOPBACK_NAMES

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
PAGES = (symbols, symbol, training, models, judging, publishing, ledger, jobs)
"""Symbols travel in their queries and forms, never in paths, so that any name works."""


def create_admin(hosts: Sequence[str] = ()) -> Flask:
    """Make the admin's app. `hosts` are the names of a TLS proxy in front."""
    app = Flask(__package__)
    app.config.update(TRUSTED_HOSTS=[*LOOPBACK_NAMES, *hosts], SESSION_COOKIE_SECURE=bool(hosts))
    app.url_map.strict_slashes = False  # Behind a proxy, the redirect that adds one would lead to http.
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry often calls scripts plain text.
    access.protect(app)
    problems.explain_on(app)
    app.after_request(_add_headers)
    app.jinja_env.filters.update(wording.FILTERS)
    app.jinja_env.globals.update(wording.GLOBALS)
    for page in PAGES:
        app.register_blueprint(page.pages)
    with suppress(OSError):
        listings.symbols()  # Only the first listing opens every file.
    return app


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
