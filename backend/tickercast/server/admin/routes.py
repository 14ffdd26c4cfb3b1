"""Every page and action. Each names a function in pages/, which is imported when first asked for.

Symbols travel in queries and forms, never in paths, so any name works.
"""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

from flask import Blueprint, abort
from flask.typing import ResponseReturnValue

ROUTES = {
    "GET /": "symbols.index",
    "GET /symbol": "symbols.show",
    "POST /symbols/fetch": "symbols.fetch",
    "POST /symbols/upload": "symbols.upload",
    "POST /symbols/refresh": "symbols.refresh",
    "POST /symbols/remove": "symbols.remove",
    "GET /training": "training.index",
    "POST /training": "training.start",
    "POST /training/classic": "training.classic",
    "GET /models": "models.index",
    "GET /models/compare": "models.show",
    "GET /models/download": "models.download",
    "POST /models/backtest": "models.backtest",
    "POST /models/promote": "models.promote",
    "POST /models/choose": "models.choose",
    "POST /models/delete": "models.delete",
    "GET /jobs": "jobs.index",
    "GET /jobs/<int(max=999999999):number>": "jobs.show",
    "GET /jobs/<int(max=999999999):number>/log": "jobs.log",
    "GET /jobs/<int(max=999999999):number>/picture": "jobs.picture",
    "POST /jobs/<int(max=999999999):number>/cancel": "jobs.cancel",
    "POST /jobs/<int(max=999999999):number>/retry": "jobs.retry",
    "GET /publishing": "publishing.index",
    "POST /publishing": "publishing.start",
    "POST /publishing/nightly": "publishing.nightly",
    "GET /publishing/site.zip": "publishing.download",
    "GET /preview/<path:path>": "publishing.preview",
    "GET /ledger": "ledger.index",
    "GET /ledger/symbol": "ledger.show",
}


def add_to(admin: Blueprint) -> None:
    """`symbols.show` gets the endpoint `symbols_show`."""
    for route, target in ROUTES.items():
        method, path = route.split()
        # The redirect that adds a slash would lead from https to http behind a proxy.
        admin.add_url_rule(
            path, target.replace(".", "_"), _lazy(target), methods=[method], strict_slashes=False
        )
    admin.add_url_rule("/<path:path>", "unknown", lambda path: abort(404))


def load_pages() -> None:
    """They import pandas, which would keep the server from listening for a second."""
    for target in ROUTES.values():
        _view(target)
    with suppress(OSError):
        import_module(f"{__package__}.stored").symbols()  # Only the first listing opens every file.


def _lazy(target: str) -> Callable[..., ResponseReturnValue]:
    return lambda **values: _view(target)(**values)


def _view(target: str) -> Callable[..., ResponseReturnValue]:
    page, name = target.split(".")
    view: Callable[..., ResponseReturnValue] = getattr(import_module(f"{__package__}.pages.{page}"), name)
    return view
