"""`tickercast update` and `tickercast password`"""

from pathlib import Path

import click

from tickercast.support.errors import TickercastError


@click.command()
@click.argument("symbols", metavar="[SYMBOL]...", nargs=-1)
@click.option("--to", "folder", metavar="DIR", type=click.Path(path_type=Path), help="Where to publish.")
@click.option("--model", "models", multiple=True, help="A family to publish. Repeatable.")
@click.option("--title", help="The site's name.")
@click.option("--opening", metavar="SYMBOL", help="The symbol that it opens on.")
@click.option(
    "--retrain-after",
    type=click.IntRange(0),
    metavar="ROWS",
    help="New rows that make a model due; 0 for never.  [default: 20]",
)
def update_command(symbols: tuple[str, ...], **changes: object) -> None:
    """Refresh prices, continue due models, record forecasts and publish.

    It follows what was saved on the admin's Publish page; options change that for this run only. SYMBOLs
    narrow what is refreshed and trained, and with --to they are the site's symbols. It is safe to run
    twice. Whatever fails, the rest is done, and the exit status is 1.
    """
    from tickercast.api.update.nightly import update

    given = {name: value for name, value in changes.items() if value not in (None, ())}
    done = update(symbols, **given)  # type: ignore[arg-type]
    click.echo(done)
    if done.failures:
        raise TickercastError("\n".join(done.failures))


@click.command()
def password_command() -> None:
    """Make a new admin password, and sign everyone out."""
    from tickercast.server.admin.secrets import new_password

    click.echo(new_password())
