"""Mount the admin on the site's server. Nothing here is slow to import, so the site answers at once."""

import logging
import threading
from collections.abc import Callable, Iterable
from functools import cache
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from tickercast.server.admin import secrets
from tickercast.support.errors import TickercastError

log = logging.getLogger(__name__)


class MountedAdmin:
    """The admin under the site's /admin. It is made on its first request, or earlier by `load`."""

    def __init__(self, site: Flask, create: Callable[[], Flask]) -> None:
        self._create, self._lock = cache(create), threading.Lock()
        site.wsgi_app = DispatcherMiddleware(site.wsgi_app, {"/admin": self})  # type: ignore[method-assign]

    def load(self) -> Flask:
        with self._lock:
            return self._create()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self.load()(environ, start_response)


def how_to_sign_in(address: str) -> list[str]:
    """The lines that `serve` prints. There are none if the home folder can't keep the admin's secrets."""
    try:
        secrets.cookie_key()
        password = None if secrets.has_password() else secrets.new_password()
        link = f"{address}admin/sign-in?token={secrets.new_link_token()}"
    except (TickercastError, OSError) as error:
        log.warning("The admin is off. %s", error)
        return []
    lines = [f"Sign in to the admin (the link works once, for an hour): {link}"]
    return [*lines, f"The admin's password, shown only this once: {password}"] if password else lines
