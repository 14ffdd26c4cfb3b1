"""Sign-in and access control. Every route is closed unless it is named in `OPEN`."""

from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from flask import Flask, current_app, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_limiter import Limiter
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from flask_wtf import CSRFProtect
from werkzeug.exceptions import SecurityError

from tickercast.server.admin import secrets

View = TypeVar("View", bound=Callable[..., ResponseReturnValue])

OPEN = ("sign_in", "static")
"""The sign-in page, and the style sheet and script that it needs."""
LARGEST_UPLOAD = 100 * 1024**2
MOST_FILES = 10_000
LARGEST_FORM = 1024**2
PASSWORD_TRIES = "5/minute;30/hour"

_upload_views: set[Callable[..., object]] = set()


class Owner(UserMixin):  # type: ignore[misc]
    def __init__(self) -> None:
        self.id = secrets.session_name()


def takes_uploads(view: View) -> View:
    """Let this view's requests be as large as an upload, and not just as a form."""
    _upload_views.add(view)
    return view


def protect(app: Flask) -> None:
    app.config.update(
        SECRET_KEY=secrets.cookie_key(),
        SESSION_COOKIE_NAME="tickercast_admin",
        SESSION_COOKIE_PATH="/admin",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,  # A page that polls would overwrite newer cookies.
        PERMANENT_SESSION_LIFETIME=timedelta(days=14),
        MAX_CONTENT_LENGTH=LARGEST_FORM,
        WTF_CSRF_CHECK_DEFAULT=False,  # The guard checks, so that no stranger's upload is ever parsed.
        WTF_CSRF_TIME_LIMIT=None,
    )
    CSRFProtect(app)
    # Templates don't ask who is there, or a damaged secrets.json would break the page that says so.
    LoginManager(app, add_context_processor=False).user_loader(_owner_of)
    # Everyone comes from loopback, so one count serves for all. The link is never throttled.
    limiter = app.extensions["sign_in_limiter"] = Limiter(lambda: "all", app=app, storage_uri="memory://")
    throttled = limiter.limit(PASSWORD_TRIES, methods=["POST"])
    app.before_request(_guard)
    app.add_url_rule("/sign-in", view_func=throttled(sign_in), methods=["GET", "POST"])
    app.add_url_rule("/sign-out", view_func=sign_out, methods=["POST"])


def sign_in() -> ResponseReturnValue:
    problem = ""
    if request.method == "POST":
        if secrets.is_password(request.form.get("password", "")):
            return _welcome()
        problem = "That is not the password."
    elif request.method == "GET":
        if secrets.redeem(request.args.get("token", "")) or current_user.is_authenticated:
            return _welcome()
        if "token" in request.args:
            problem = "That link has been used or has expired. Enter the password, or restart for a new link."
    return render_template("sign_in.html", problem=problem), 403 if problem else 200


def sign_out() -> ResponseReturnValue:
    logout_user()
    secrets.end_sessions()
    return redirect(url_for("sign_in"), 303)


def _guard() -> ResponseReturnValue | None:
    if isinstance(request.routing_exception, SecurityError):  # A stranger's host name gets no page at all.
        return request.routing_exception.get_response()
    if request.endpoint not in OPEN:
        if not current_user.is_authenticated:
            return redirect(url_for("sign_in"), 303)
        g.signed_in = True
    if current_app.view_functions.get(request.endpoint or "") in _upload_views:
        request.max_content_length = LARGEST_UPLOAD + LARGEST_FORM
        request.max_form_parts = MOST_FILES
    current_app.extensions["csrf"].protect()
    return None


def _owner_of(session_name: str) -> Owner | None:
    owner = Owner()
    return owner if session_name == owner.id else None


def _welcome() -> ResponseReturnValue:
    session.permanent = True
    login_user(Owner())
    return redirect(url_for("symbols.index"), 303)
