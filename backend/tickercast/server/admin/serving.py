"""What `serve` adds to the site."""

import logging
import threading
from collections.abc import Iterator

from flask import Flask

from tickercast.server.admin import access, add_admin, routes, secrets
from tickercast.server.jobs.supervisor import Supervisor
from tickercast.support.errors import TickercastError

log = logging.getLogger(__name__)


def offer_admin(app: Flask, *, behind_proxy: bool) -> None:
    """The site needs nothing from the home folder, so it runs even where the admin cannot."""
    try:
        add_admin(app, behind_proxy=behind_proxy)
    except (TickercastError, OSError) as error:
        log.warning("The admin is off. %s", error)


def start_admin(app: Flask, address: str) -> Iterator[str]:
    """Once the server listens: start the worker, and give the lines that tell how to sign in."""
    if "admin" not in app.blueprints:
        return
    yield f"Sign in to the admin (the link works once, for an hour): {address}{access.sign_in_link(app)}"
    if not secrets.has_password():
        try:
            yield f"The admin's password, shown only this once: {secrets.new_password()}"
        except OSError as error:
            log.warning("No password could be saved: %s.", error.strerror)
    Supervisor().start()
    threading.Thread(target=routes.load_pages, daemon=True).start()
