"""`tickercast strategy`"""

import sys
from typing import Any

import click

from tickercast.cli.forecast import forecast_options, print_results
from tickercast.cli.options import dividend_yield_option, exercise_option, interest_option, spot_option
from tickercast.prices.options import ReadOptions


@click.command()
@click.option(
    "--leg",
    multiple=True,
    required=True,
    metavar="TEXT",
    help='"sell put 95 @ 1.20", "buy 2 call +10%" or "buy 100 shares". Repeatable.',
)
@click.option("--multiplier", metavar="N", help="The shares in a contract. 100 by default.")
@interest_option
@exercise_option
@spot_option
@dividend_yield_option
@forecast_options
def strategy_command(form: str, reading: ReadOptions, **options: Any) -> None:
    """The limits, odds and fair value of options and shares that are held to the expiry, --until."""
    from tickercast.api.strategy import strategy

    if print_results(strategy, options | vars(reading), form).failures:
        sys.exit(1)
