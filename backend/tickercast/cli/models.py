"""`tickercast models`"""

from collections.abc import Iterable

import click

from tickercast import registry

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
]


@click.command()
@click.argument("symbol", required=False)
@click.option("--promote", metavar="MODEL", help="Make a version, such as AAPL/lstm@2, the current one.")
@click.option("--delete", metavar="MODEL", help="Delete a version.")
def models_command(symbol: str | None, promote: str | None, delete: str | None) -> None:
    """List the models with their scores and training times."""
    symbol = symbol.upper() if symbol else None
    if promote:
        registry.promote(registry.find_stored(promote, symbol))
    if delete:
        registry.delete(registry.find_stored(delete, symbol))
    show_versions([registry.shipped_version(registry.PRETRAINED), *registry.versions(symbol)])


def show_versions(versions: Iterable[registry.Version]) -> None:
    from tabulate import tabulate

    from tickercast.registry.cards import cards_table

    table = cards_table(versions)
    table["current"] = table["current"].map({True: "yes", False: ""})
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    click.echo(tabulate(rows, HEADERS, floatfmt=["", "", "", ".0f", ".0f", ".3f", ".0%"], missingval="-"))
    click.echo("\nScores are one day ahead, on the days after the cutoff, against the random walk.")
