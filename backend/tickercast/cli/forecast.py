"""`tickercast forecast`, and the options and the printing that `odds` and `trade` share with it."""

import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import click

from tickercast.cli.advice import in_flags
from tickercast.cli.options import (
    Command,
    dividend_yield_option,
    format_option,
    n_jobs_option,
    plot_option,
    save_plot,
    spot_option,
    with_option,
)
from tickercast.cli.reading import log_repairs_from, reading_options
from tickercast.prices.options import ReadOptions

if TYPE_CHECKING:
    import pandas as pd


class Printable(Protocol):
    @property
    def notes(self) -> list[str]: ...

    def to_frame(self) -> "pd.DataFrame": ...


Results = TypeVar("Results", bound=Printable)

_FORECAST_OPTIONS = (
    click.argument("prices", nargs=-1, required=True),
    click.option(
        "--model", default="pretrained", help="pretrained, a trained family, a baseline or a folder."
    ),
    click.option("--horizon", type=int, help="Trading days ahead, up to a year. 20 by default."),
    click.option("--until", metavar="DATE", help="The last day to forecast, in place of --horizon."),
    format_option,
    with_option,
    n_jobs_option,
    reading_options,
)


def forecast_options(command: Command) -> Command:
    for option in reversed(_FORECAST_OPTIONS):
        command = option(command)
    return command


@click.command()
@plot_option
@spot_option
@dividend_yield_option
@forecast_options
def forecast_command(form: str, plot: Path | None, reading: ReadOptions, **options: Any) -> None:
    """Forecast symbols or price files."""
    from tickercast.api.forecast import forecast

    forecasts = print_results(forecast, options | vars(reading), form)
    if plot:
        save_plot(forecasts.plot(), plot)
    if forecasts.failures:
        sys.exit(1)


def print_results(answer: Callable[..., Results], options: dict[str, Any], form: str) -> Results:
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
