"""`tickercast odds` and `trade`"""

import sys
from typing import Any

import click

from tickercast.cli.forecast import forecast_options, print_results
from tickercast.cli.options import dividend_yield_option, exercise_option, interest_option, spot_option
from tickercast.prices.options import ReadOptions


@click.command()
@click.option("--price", multiple=True, required=True, metavar="P", help="182.5, -5% or +10%. Repeatable.")
@click.option("--iv", metavar="PERCENT", help="The implied volatility of an option struck at the price: 35%.")
@click.option("--premium", metavar="AMOUNT", help="Or that option's premium, for one share.")
@click.option("--kind", type=click.Choice(["call", "put"]), help="By default, the one out of the money.")
@interest_option
@exercise_option
@spot_option
@dividend_yield_option
@forecast_options
def odds_command(form: str, reading: ReadOptions, **options: Any) -> None:
    """The odds of touching a price, and of closing beyond it."""
    from tickercast.api.odds import odds

    if print_results(odds, options | vars(reading), form).failures:
        sys.exit(1)


@click.command()
@click.option(
    "--stop",
    required=True,
    metavar="P",
    help="95, -5%, or 1-in-10 for the stop that is touched so often. Above the entry, it means a short.",
)
@click.option("--target", required=True, metavar="P", help="110 or +10%.")
@click.option(
    "--entry",
    metavar="P",
    help="102 or +2%: open only when the price gets there. Other percentages are measured from it.",
)
@click.option(
    "--account",
    metavar="AMOUNT",
    help="The account's size: in pounds for prices in pence. Without it, the plan is for one share.",
)
@click.option("--risk", metavar="PERCENT", help="How much of the account to lose at the stop. 1% by default.")
@spot_option
@dividend_yield_option
@forecast_options
def trade_command(form: str, reading: ReadOptions, **options: Any) -> None:
    """Size a trade, with the odds of its stop and its target."""
    from tickercast.api.trade import trade

    if print_results(trade, options | vars(reading), form).failures:
        sys.exit(1)
