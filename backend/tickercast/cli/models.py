"""`tickercast models`"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from tickercast.support.errors import TickercastError

if TYPE_CHECKING:
    from tickercast.registry import Version

HEADERS = [
    "Model",
    "Current",
    "Cutoff",
    "Seconds",
    "Days scored",
    "Loss ÷ walk",
    "90% band",
    "Range",
    "Direction",
    "Loss ÷ pretrained",
]


@click.command()
@click.argument("symbol", required=False)
@click.option("--promote", metavar="MODEL", help="Make a version, such as AAPL/lstm@2, the current one.")
@click.option("--delete", metavar="MODEL", help="Delete a version.")
@click.option("--restore", metavar="MODEL", help="Bring back a version deleted in the last 30 days.")
@click.option(
    "--despite-leak", is_flag=True, help="Promote it even if a feature seems to give the future away."
)
def models_command(
    symbol: str | None, promote: str | None, delete: str | None, restore: str | None, despite_leak: bool
) -> None:
    """List the models with their scores and training times."""
    from tickercast import registry

    symbol = registry.symbol_called(symbol) if symbol else None
    if restore:
        registry.restore(_chosen(restore, symbol, registry.deleted(symbol)))
    if promote:
        registry.promote(registry.find_stored(promote, symbol), despite_leak=despite_leak)
    if delete:
        registry.delete(version := registry.find_stored(delete, symbol))
        click.echo(f"Deleted {version}. To undo that: tickercast models --restore {version}", err=True)
    show_versions([registry.shipped_version(registry.PRETRAINED), *registry.versions(symbol)])


def _chosen(name: str, symbol: str | None, deleted: "list[Version]") -> "Version":
    names = {name.upper(), f"{symbol}/{name}".upper()}
    for version in deleted:
        if str(version).upper() in names:
            return version
    listed = f"Choose from {', '.join(map(str, deleted))}" if deleted else "No deleted model is kept"
    raise TickercastError(f"There is no deleted model {name}. {listed}.")


def show_versions(versions: "Iterable[Version]") -> None:
    from tabulate import tabulate

    from tickercast.registry.listing import cards_table

    table = cards_table(versions)
    table["current"] = table["current"].map({True: "yes", False: ""})
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    click.echo(
        tabulate(
            rows, HEADERS, floatfmt=["", "", "", ".0f", ".0f", ".3f", ".0%", "", "", ".3f"], missingval="-"
        )
    )
    click.echo(
        "\nScores are one day ahead, on the days after the cutoff. Verdicts are against the random walk."
    )
