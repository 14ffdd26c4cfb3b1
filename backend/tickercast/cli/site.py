"""The commands that run and hand out the site: `serve`, `publish`, `update`, `export` and `password`."""

import threading
import webbrowser
from pathlib import Path
from typing import Any

import click

from tickercast.cli.options import with_option
from tickercast.cli.reading import log_repairs_from, reading_options
from tickercast.prices.options import ReadOptions
from tickercast.support.errors import TickercastError

LIVE_SERVICES_HELP = "Let visitors have their own browser fetch prices from outside services."
STOCK_DATA_HELP = (
    "Where their browser finds the keyless data set of US stocks, or off to offer only the rest."
)


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8437, help="0 takes any free port.")
@click.option("--no-browser", is_flag=True, help="Don't open the site.")
@click.option("--host-name", "hosts", multiple=True, metavar="NAME", help="The name of a TLS proxy in front.")
def serve_command(port: int, no_browser: bool, hosts: tuple[str, ...]) -> None:
    """Run the site and its admin on this machine, with your symbols and models."""
    from flask import Flask

    from tickercast.server import site
    from tickercast.server.admin.serving import MountedAdmin, how_to_sign_in
    from tickercast.server.jobs.supervisor import Supervisor

    app = site.create_app(hosts)

    def create_admin() -> Flask:
        from tickercast.server.admin.app import create_admin

        return create_admin(hosts)

    def load_the_rest(admin: MountedAdmin | None) -> None:
        """Warm up while the browser starts, beginning with what the site's forecast waits for."""
        from tickercast.publishing import live

        if not hosts:
            live.fetch_opening()
        if admin:
            admin.load()
            Supervisor().start()

    def announce(address: str) -> None:
        click.echo(f"tickercast is running at {address} (Ctrl-C stops it).")
        lines = how_to_sign_in(f"https://{hosts[0]}/" if hosts else address)
        for line in lines:
            click.echo(line)
        admin = MountedAdmin(app, create_admin) if lines else None  # The site runs even where it cannot.
        threading.Thread(target=load_the_rest, args=[admin], daemon=True).start()
        if not no_browser:  # A terminal's browser would block, hence its own thread.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    site.serve(app, port, announce)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("symbols", metavar="[SYMBOL]...", nargs=-1)
@click.option(
    "--model", "models", multiple=True, help="A family to include. Repeatable.  [default: all that apply]"
)
@click.option("--title", default="tickercast", help="The site's name.")
@click.option("--opening", metavar="SYMBOL", help="The symbol that it opens on.  [default: the first]")
@click.option("--samples", is_flag=True, help="Include the samples beside your symbols.")
@click.option("--live-services/--no-live-services", default=True, help=LIVE_SERVICES_HELP)
@click.option("--stock-data", metavar="ADDRESS|off", default="", help=STOCK_DATA_HELP)
@with_option
@reading_options
def publish_command(folder: Path, reading: ReadOptions, **choices: Any) -> None:
    """Write the static site, for any host and any sub-path.

    A SYMBOL may also be a price file. With none, the site holds the symbols that you added with `fetch`, or
    else the samples. What you imported, or only looked at, is published only when it is named.
    """
    from tickercast.api.publish import publish

    site = publish(folder, **choices, **vars(reading))
    click.echo(f"Published {site.size} to {folder}, with the models {site.families}.")


@click.command()
@click.argument("model")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def export_command(model: str, folder: Path) -> None:
    """Write a model's bundle and Keras file, with a page that runs it.

    MODEL is `pretrained`, a family such as `lstm`, a version such as `AAPL/lstm@2`, or a model's folder.
    """
    from tickercast.api.export import export

    export(model, folder)
    click.echo(f"Exported {model} to {folder}. To try its page, run `python3 -m http.server` there.")


@click.command()
@click.argument("symbols", metavar="[SYMBOL]...", nargs=-1)
@click.option(
    "--list",
    "listed",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="More symbols: one on each line, with its source after it unless it is an exchange rate.",
)
@click.option("--to", "folder", metavar="DIR", type=click.Path(path_type=Path), help="Where to publish.")
@click.option("--model", "models", multiple=True, help="A family to publish. Repeatable.")
@click.option("--title", help="The site's name.")
@click.option("--opening", metavar="SYMBOL", help="The symbol that it opens on.")
@click.option("--samples/--no-samples", default=None, help="Include the samples beside your symbols.")
@click.option("--live-services/--no-live-services", default=None, help=LIVE_SERVICES_HELP)
@click.option("--stock-data", metavar="ADDRESS|off", help=STOCK_DATA_HELP)
@click.option(
    "--retrain-after",
    type=click.IntRange(0),
    metavar="ROWS",
    help="New rows that make a model due; 0 for never.  [default: 20]",
)
def update_command(symbols: tuple[str, ...], listed: Path | None, **changes: Any) -> None:
    """Refresh prices, continue due models, record forecasts and publish.

    It follows what was saved on the admin's Publish page; options change that for this run only. SYMBOLs
    narrow what is refreshed and trained, and with --to they are the site's symbols. It is safe to run
    twice. Whatever fails, the rest is done, and the exit status is 1.
    """
    from tickercast.api.update.nightly import update
    from tickercast.api.update.symbol_list import read_symbol_list

    log_repairs_from()
    given = {name: value for name, value in changes.items() if value not in (None, ())}
    done = update(dict.fromkeys(symbols) | (read_symbol_list(listed) if listed else {}), **given)
    click.echo(done)
    if done.failures:
        raise TickercastError("\n".join(done.failures))


@click.command()
def password_command() -> None:
    """Make a new admin password, and sign everyone out."""
    from tickercast.server.admin.secrets import new_password

    click.echo(new_password())
