"""The commands that answer a question: `odds`, `trade`, `options`, `strategy` and `portfolio`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tickercast.cli.forecast import forecast_options, print_results
from tickercast.cli.options import (
    dividend_yield_option,
    exercise_option,
    format_option,
    interest_option,
    spot_option,
    with_option,
)
from tickercast.cli.reading import reading_options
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


def chain_option(remark: str) -> Callable[[Any], Any]:
    return click.option(
        "--chain",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        multiple=True,
        callback=lambda _, __, files: files[0] if len(files) == 1 else files or None,
        help=f"A saved option chain. Repeat it for one in several files. {remark}",
    )


@click.command()
@click.argument("prices", nargs=-1, required=True)
@chain_option("Without it, Yahoo's is fetched.")
@click.option("--until", metavar="DATE", help="The one expiry to value, or that of a chain that gives none.")
@click.option("--model", default="pretrained", help="pretrained, a trained family, a baseline or a folder.")
@interest_option
@exercise_option
@spot_option
@dividend_yield_option
@format_option
@with_option
@reading_options
def options_command(form: str, reading: ReadOptions, **given: Any) -> None:
    """The fair value, odds and verdict of each option in a chain."""
    from tickercast.api.options import options

    print_results(options, given | vars(reading), form)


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
