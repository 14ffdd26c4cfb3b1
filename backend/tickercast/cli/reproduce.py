"""`tickercast reproduce`"""

import json
import sys
from pathlib import Path
from typing import Any

import click

from tickercast.classics.recipes import RECIPES
from tickercast.cli.options import DATE, plot_option, save_plot, training_options, with_option
from tickercast.cli.reading import reading_options
from tickercast.prices.options import ReadOptions
from tickercast.settings import Settings


@click.command()
@click.argument("family", type=click.Choice(list(RECIPES), case_sensitive=False))
@click.argument("prices", required=False)
@click.option("--from", "start", type=DATE, metavar="DATE", help="The first row to use.")
@click.option("--to", "end", type=DATE, metavar="DATE", help="The last row to use.")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table")
@click.option(
    "--product", is_flag=True, help="Also score the family trained from the filter, on the same test rows."
)
@plot_option
@with_option
@training_options
@reading_options
def reproduce_command(
    form: str, plot: Path | None, settings: Settings, reading: ReadOptions, **choices: Any
) -> None:
    """Run a classic recipe beside its baseline.

    Without PRICES it fetches the recipe's own. Without dates it takes the recipe's own where the prices
    have them, and otherwise as many of the latest rows.
    """
    from tickercast.api.reproduce import reproduce

    reproduction = reproduce(**choices, **vars(settings), **vars(reading))
    click.echo(repr(reproduction) if form == "table" else json.dumps(reproduction.to_dict(), allow_nan=False))
    if plot:
        save_plot(reproduction.plot(), plot)
    if reproduction.failures:
        sys.exit(1)
