"""`tickercast update` and `tickercast password`"""

from pathlib import Path
from typing import Any

import click

from tickercast.cli.reading import log_repairs_from
from tickercast.cli.site import LIVE_SERVICES_HELP
from tickercast.support.errors import TickercastError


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
