"""Who may come in. Every route is closed unless it is named in `OPEN`."""

import hashlib
import time
from datetime import timedelta
from secrets import token_urlsafe

from flask import Blueprint, Flask, current_app, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_limiter import Limiter
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from flask_wtf import CSRFProtect

from tickercast.server.admin import secrets

OPEN = ("admin.sign_in", "admin.static")
"""The sign-in page, and the style sheet and script that it needs."""
LARGEST_UPLOAD = 100 * 1024**2
MOST_FILES = 10_000
LARGEST_FORM = 1024**2
PASSWORD_TRIES = "5/minute;30/hour"
LINK_SECONDS = 3600


class Owner(UserMixin):  # type: ignore[misc]
    def __init__(self) -> None:
        self.id = secrets.secret("sessions")


def protect(app: Flask, admin: Blueprint, behind_proxy: bool) -> None:
    app.config.update(
        SECRET_KEY=secrets.secret("cookie_key"),
        SESSION_COOKIE_NAME="tickercast_admin",
        SESSION_COOKIE_PATH="/admin",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=behind_proxy,
        SESSION_REFRESH_EACH_REQUEST=False,  # A page that polls would overwrite newer cookies.
        PERMANENT_SESSION_LIFETIME=timedelta(days=14),
        MAX_CONTENT_LENGTH=LARGEST_FORM,
        WTF_CSRF_CHECK_DEFAULT=False,  # The guard checks, so that no stranger's upload is ever parsed.
        WTF_CSRF_TIME_LIMIT=None,
        SIGN_IN_LINKS={},
    )
    csrf = CSRFProtect(app)
    # Templates don't ask who is there, or a damaged secrets.json would break the page that says so.
    LoginManager(app, add_context_processor=False).user_loader(_owner_of)
    # Everyone comes from loopback, so one count serves for all. The link is never throttled.
    limiter = app.extensions["sign_in_limiter"] = Limiter(lambda: "all", app=app, storage_uri="memory://")
    throttled = limiter.limit(PASSWORD_TRIES, methods=["POST"])

    @admin.before_request
    def guard() -> ResponseReturnValue | None:
        if request.endpoint not in OPEN:
            if not current_user.is_authenticated:
                return redirect(url_for("admin.sign_in"), 303)
            g.signed_in = True
        if request.endpoint == "admin.symbols_upload":
            request.max_content_length = LARGEST_UPLOAD + LARGEST_FORM
            request.max_form_parts = MOST_FILES
        csrf.protect()
        return None

    admin.add_url_rule("/sign-in", view_func=throttled(sign_in), methods=["GET", "POST"])
    admin.add_url_rule("/sign-out", view_func=sign_out, methods=["POST"])


def sign_in_link(app: Flask) -> str:
    """A path that signs one browser in, once, within the hour."""
    token = token_urlsafe(32)
    app.config["SIGN_IN_LINKS"][_digest(token)] = time.time() + LINK_SECONDS
    return f"admin/sign-in?token={token}"


def sign_in() -> ResponseReturnValue:
    problem = ""
    if request.method == "POST":
        if secrets.is_password(request.form.get("password", "")):
            return _welcome()
        problem = "That is not the password."
    elif current_user.is_authenticated and "token" not in request.args:
        return _welcome()
    elif request.method == "GET" and "token" in request.args:
        expires = current_app.config["SIGN_IN_LINKS"].pop(_digest(request.args["token"]), 0)
        if time.time() < expires or current_user.is_authenticated:
            return _welcome()
        problem = "That link has been used or has expired. Enter the password, or restart for a new link."
    return render_template("sign_in.html", problem=problem), 403 if problem else 200


def sign_out() -> ResponseReturnValue:
    logout_user()
    secrets.end_sessions()
    return redirect(url_for("admin.sign_in"), 303)


def _owner_of(session_name: str) -> Owner | None:
    owner = Owner()
    return owner if session_name == owner.id else None


def _welcome() -> ResponseReturnValue:
    session.permanent = True
    login_user(Owner())
    return redirect(url_for("admin.symbols_index"), 303)


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
