"""The site on loopback, with the home folder's symbols and models in it.

Routes import their work when first asked, so that the server listens at once.
"""
# ruff: noqa: PLC0415

import errno
import re
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from flask import Blueprint, Flask, Response, current_app, jsonify, request, send_from_directory
from waitress.server import create_server

from tickercast.publishing.built import CATALOGUE, OFFLINE_LIST, built_files, built_site, with_offline_list
from tickercast.support.errors import TickercastError
from tickercast.support.home import symbol_of

ADDRESS = "127.0.0.1"
LOOPBACK_NAMES = ("localhost", ADDRESS)
LARGEST_BODY = 128 * 1024**2
"""Above the admin's limit for an upload, so that a file just over that gets the admin's own message."""
LONGEST_QUERY = 100
PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")
"""How the names begin of headers that proxies and tunnels add, and browsers never do."""
EMBED_PAGE = "embed.html"
"""The one page that other sites may frame. It shows nothing from the home folder."""
_LOOPBACK_PAGE = re.compile(r"http://(localhost|127\.0\.0\.1)(:\d+)?(/|$)")

site = Blueprint("site", __name__)


def create_app(hosts: Sequence[str] = ()) -> Flask:
    """Make the site's app.

    `hosts` are further names to answer to. With any, the site holds nothing from the home folder.
    """
    built_site()
    app = Flask(__name__, static_folder=None)
    # Any other name may be a stranger's, pointed at this machine to read it through a browser.
    app.config["TRUSTED_HOSTS"] = [*LOOPBACK_NAMES, *hosts]
    # A proxy may pass a request on under a loopback name, so behind one no request counts as local.
    app.config["SHOWS_HOME"] = not hosts
    app.register_blueprint(site)
    return app


def serve(app: Flask, port: int, on_listening: Callable[[str], None]) -> None:
    """Answer until interrupted. `on_listening` gets the site's address."""
    try:
        server = create_server(
            app,
            host=ADDRESS,
            port=port,
            threads=8,
            ident="tickercast",
            max_request_body_size=LARGEST_BODY,
            clear_untrusted_proxy_headers=False,  # They are never believed, but they give a proxy away.
        )
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise TickercastError(
            f"Port {port} is taken. If tickercast is already running, open http://{ADDRESS}:{port}/; "
            "if not, choose another port with --port."
        ) from error
    with closing(server):
        on_listening(f"http://{ADDRESS}:{server.effective_port}/")  # type: ignore[union-attr]
        server.run()


def send_site_file(folder: Path, path: str) -> Response:
    # Windows takes file types from its registry, where scripts are often plain text.
    return send_from_directory(folder, path, mimetype="text/javascript" if path.endswith(".js") else None)


def _is_local() -> bool:
    """Whether the site's page, or a program, asked from this machine. A proxy asks from loopback too.

    Through a proxy that adds no header, a visitor's page still names its own address. An address that is
    typed names none, so a browser that asks for data as a page is never taken for local.
    """
    pages = [request.headers.get(name, "") for name in ("Origin", "Referer")]
    return (
        current_app.config["SHOWS_HOME"]
        and request.environ["SERVER_PROTOCOL"] != "HTTP/1.0"  # nginx's default, and it adds no header
        and not any(name.lower().startswith(PROXY_HEADERS) for name in request.headers.keys())  # noqa: SIM118
        and "text/html" not in request.headers.get("Accept", "")
        and all(_LOOPBACK_PAGE.match(page) for page in pages if page)
    )


@site.before_request
def _keep_the_home_folder_local() -> None:
    if request.path.startswith(("/stored/", "/api/")) and not _is_local():
        raise TickercastError("Stored symbols and models are not shown behind a proxy. Publish them.")


@site.after_request
def _add_headers(response: Response) -> Response:
    is_named_by_content = request.path.startswith("/assets/") and response.status_code == 200
    response.headers["Cache-Control"] = "max-age=31536000, immutable" if is_named_by_content else "no-cache"
    if request.path != f"/{EMBED_PAGE}":
        response.headers["Content-Security-Policy"] = "frame-ancestors 'self'"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


@site.errorhandler(TickercastError)
def _explain(error: TickercastError) -> tuple[Response, int]:
    return jsonify(error=str(error)), 404


@site.get("/")
@site.get("/<path:path>")
def built_file(path: str = "index.html") -> Response:
    return send_site_file(built_site(), path)


@site.get(f"/{OFFLINE_LIST}")
def offline_list() -> Response:
    """The files to save for offline use, less the catalogue, which here changes as symbols are fetched."""
    return Response(dict(with_offline_list(built_files()))[OFFLINE_LIST], mimetype="text/javascript")


@site.get(f"/{CATALOGUE}")
def catalogue() -> Response:
    if "embed" in request.args or not _is_local():
        return built_file(CATALOGUE)
    from tickercast.publishing import live

    return jsonify(live.catalogue())


@site.get("/stored/prices/<symbol>")
def stored_prices(symbol: str) -> Response:
    from tickercast.publishing import live

    return Response(live.prices_file(symbol_of(symbol)), mimetype="application/octet-stream")


@site.get("/stored/models/<symbol>/<family>/<int:number>/<name>")
def stored_model(symbol: str, family: str, number: int, name: str) -> Response:
    from tickercast.publishing import live

    content = live.model_file(symbol_of(symbol), symbol_of(family), number, name)
    return Response(content, mimetype="application/octet-stream")


@site.post("/api/symbols")
def refresh_symbol() -> Response:
    from tickercast.publishing import live

    return _answer("symbol", "listing", live.refresh)


@site.post("/api/search")
def search() -> Response:
    """Search Yahoo for the page, where its own directory falls short."""
    from tickercast.sources.yahoo import Yahoo

    return _answer("query", "entries", lambda query: Yahoo().search(query[:LONGEST_QUERY]))


@site.post("/api/chains")
def fetch_options() -> Response:
    from tickercast.prices import store
    from tickercast.sources.chains import fetch_chain

    return _answer("symbol", "csv", lambda symbol: fetch_chain(store.load(symbol)).to_csv(index=False))


def _answer(asked: str, answered: str, work: Callable[[str], object]) -> Response:
    """Answer the text under the key `asked`. It takes JSON only, which another site's page cannot send."""
    sent = request.get_json()
    if not (isinstance(sent, dict) and isinstance(sent.get(asked), str)):
        raise TickercastError(f'Send {{"{asked}": "AAPL"}}.')
    try:
        return jsonify({answered: work(sent[asked])})
    except TickercastError as error:  # A mistyped symbol is an everyday answer.
        return jsonify(error=str(error))
