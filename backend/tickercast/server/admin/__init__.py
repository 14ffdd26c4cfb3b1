"""The admin at /admin: pages that show the home folder and queue jobs. This process never runs a model."""

import mimetypes

from flask import Blueprint, Flask, Response

from tickercast.server.admin import access, problems, routes, wording

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"


def add_admin(app: Flask, *, behind_proxy: bool = False) -> None:
    admin = Blueprint(
        "admin", __name__, url_prefix="/admin", template_folder="templates", static_folder="static"
    )
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry often calls scripts plain text.
    access.protect(app, admin, behind_proxy)
    routes.add_to(admin)
    problems.explain_on(admin)
    admin.after_request(_add_headers)
    app.jinja_env.filters.update(wording.FILTERS)
    app.jinja_env.globals.update(wording.GLOBALS)
    app.register_blueprint(admin)


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
