"""`tickercast portfolio`"""

import sys
from typing import Any

import click

from tickercast.cli.forecast import print_results
from tickercast.cli.options import format_option, with_option
from tickercast.cli.reading import reading_options
from tickercast.prices.options import ReadOptions


@click.command()
@click.argument("holdings")
@click.option("--prices", multiple=True, metavar="FILE", help="Prices to use before the store's. Repeatable.")
@click.option("--horizon", type=int, default=20, help="Trading days ahead, up to a year.")
@click.option("--model", default="pretrained", help="pretrained, a trained family, a baseline or a folder.")
@click.option("--total-in", metavar="CODE", help="The total's currency. By default, the commonest.")
@click.option(
    "--rate",
    "rates",
    multiple=True,
    metavar="EUR/USD=1.09",
    help="An exchange rate, for where there is no current series. Repeatable.",
)
@format_option
@with_option
@reading_options
def portfolio_command(form: str, reading: ReadOptions, **options: Any) -> None:
    """The range, value at risk and crash replays of some holdings.

    HOLDINGS is the site's export, or a CSV of symbol,quantity and perhaps currency.
    """
    from tickercast.api.portfolio import portfolio

    if print_results(portfolio, options | vars(reading), form).left_out:
        sys.exit(1)
