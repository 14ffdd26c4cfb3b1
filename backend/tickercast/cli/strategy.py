"""`tickercast strategy`"""

import sys
from typing import Any

import click

from tickercast.cli.chain import chain_option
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
@chain_option("A leg with no premium is sold at its bid, or bought at its ask.")
@click.option("--multiplier", metavar="N", help="The shares in a contract: by default the chain's, or 100.")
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
