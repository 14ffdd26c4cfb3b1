"""`tickercast forecast`, `odds` and `trade`"""

import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tickercast.cli.advice import in_flags
from tickercast.cli.options import Command, format_option, plot_option, save_plot, with_option
from tickercast.cli.reading import log_repairs_from, reading_options
from tickercast.prices.options import ReadOptions

if TYPE_CHECKING:
    from tickercast.api.forecast import Forecasts
    from tickercast.forecasts.answers.outlook import Answers

Results = TypeVar("Results", bound="Forecasts | Answers")

_FORECAST_OPTIONS = (
    click.argument("prices", nargs=-1, required=True),
    click.option(
        "--model", default="pretrained", help="pretrained, a trained family, a baseline or a folder."
    ),
    click.option("--horizon", type=int, help="Trading days ahead, up to a year. 20 by default."),
    click.option("--until", metavar="DATE", help="The last day to forecast, in place of --horizon."),
    format_option,
    with_option,
    reading_options,
)


def _forecast_options(command: Command) -> Command:
    for option in reversed(_FORECAST_OPTIONS):
        command = option(command)
    return command


@click.command()
@plot_option
@_forecast_options
def forecast_command(form: str, plot: Path | None, reading: ReadOptions, **options: Any) -> None:
    """Forecast symbols or price files."""
    from tickercast.api.forecast import forecast

    forecasts = _shown(forecast, options | vars(reading), form)
    if plot:
        save_plot(forecasts.plot(), plot)
    if forecasts.failures:
        sys.exit(1)


@click.command()
@click.option("--price", multiple=True, required=True, metavar="P", help="182.5, -5% or +10%. Repeatable.")
@click.option("--iv", metavar="PERCENT", help="The implied volatility of an option struck at the price: 35%.")
@click.option("--premium", metavar="AMOUNT", help="Or that option's premium, for one share.")
@click.option("--kind", type=click.Choice(["call", "put"]), help="By default, the one out of the money.")
@click.option(
    "--interest", metavar="PERCENT", help="The yearly interest rate, for the option. 0% by default."
)
@_forecast_options
def odds_command(form: str, reading: ReadOptions, **options: Any) -> None:
    """The odds of touching a price, and of closing beyond it."""
    from tickercast.api.odds import odds

    if _shown(odds, options | vars(reading), form).failures:
        sys.exit(1)


@click.command()
@click.option(
    "--stop",
    required=True,
    metavar="P",
    help="95, -5%, or 1-in-10 for the stop that is touched so often. Above the last price, it means a short.",
)
@click.option("--target", required=True, metavar="P", help="110 or +10%.")
@click.option(
    "--account", metavar="AMOUNT", help="The account's size. Without it, the plan is for one share."
)
@click.option("--risk", metavar="PERCENT", help="How much of the account to lose at the stop. 1% by default.")
@_forecast_options
def trade_command(form: str, reading: ReadOptions, **options: Any) -> None:
    """Size a trade, with the odds of its stop and its target."""
    from tickercast.api.trade import trade

    if _shown(trade, options | vars(reading), form).failures:
        sys.exit(1)


def _shown(answer: Callable[..., Results], options: dict[str, Any], form: str) -> Results:
    """Print the results. A table holds its notes, and beside CSV and JSON they go to standard error."""
    from tickercast.support.tables import as_json, write_csv

    log_repairs_from(logging.ERROR)  # They are among the notes, and would be said twice.
    results, command = answer(**options), click.get_current_context().command
    if form == "table":
        click.echo(in_flags(repr(results), command))
        return results
    for note in results.notes:
        click.echo(in_flags(note, command), err=True)
    frame = results.to_frame()
    if form == "csv":
        write_csv(frame, sys.stdout)
    else:
        click.echo(as_json(frame))
    return results
