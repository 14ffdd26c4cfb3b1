"""`tickercast backtest`"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from tickercast.cli.advice import in_flags
from tickercast.cli.options import (
    DATE,
    features_option,
    format_option,
    n_jobs_option,
    plot_option,
    save_plot,
    scheduler_option,
    training_options,
    with_option,
)
from tickercast.cli.reading import reading_options
from tickercast.prices.options import ReadOptions
from tickercast.settings import Settings


@click.command()
@click.argument("prices", nargs=-1, required=True)
@click.option(
    "--model",
    "models",
    multiple=True,
    default=["pretrained"],
    help="pretrained, a baseline, a family (refitted as it walks), FAMILY@N, a folder, or a file of anyone's "
    "forecasts, such as date,prediction. Repeatable.",
)
@click.option("--from", "start", type=DATE, metavar="DATE", help="The first day to forecast from.")
@click.option("--to", "end", type=DATE, metavar="DATE", help="The last day to forecast from.")
@click.option(
    "--horizon",
    "horizons",
    type=int,
    multiple=True,
    help="Trading days ahead, up to a year. Repeatable: 1, 5 and 20 by default.",
)
@click.option("--step", type=int, default=1, help="Trading days from one forecast to the next.")
@click.option(
    "--refit", type=int, default=250, help="Rows between a family's fits. 0 judges its stored model."
)
@click.option("--cost", type=float, default=0.001, help="The share of each trade that goes in costs.")
@click.option(
    "--forecasts",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the first model's forecasts at those horizons as CSV.",
)
@format_option
@plot_option
@click.option(
    "--plot-horizon", type=int, help="The days ahead that the chart shows: by default, the nearest."
)
@features_option
@with_option
@training_options
@reading_options
@n_jobs_option
@scheduler_option
def backtest_command(
    form: str,
    plot: Path | None,
    plot_horizon: int | None,
    reading: ReadOptions,
    settings: Settings,
    **choices: Any,
) -> None:
    """Score models on past prices, beside the random walk."""
    from tickercast.api.backtest import backtest
    from tickercast.api.candidates import is_table_file
    from tickercast.judge.constants import HORIZONS
    from tickercast.support.tables import write_csv

    usual = (plot_horizon,) if any(map(is_table_file, choices["models"])) else HORIZONS
    if plot_horizon not in (None, *(choices["horizons"] or usual)):
        raise click.BadParameter("choose one of the horizons that are scored", param_hint="--plot-horizon")
    if plot and choices["forecasts"] and plot.resolve() == choices["forecasts"].resolve():
        raise click.BadParameter("--forecasts names the same file", param_hint="--plot")
    scorecard = backtest(keep_forecasts=False, **choices, **vars(settings), **vars(reading))
    command = click.get_current_context().command
    scorecard = replace(scorecard, notes=[in_flags(note, command) for note in scorecard.notes])
    if form == "table":
        click.echo(repr(scorecard))
    elif form == "csv":
        for note in [*scorecard.warnings, *scorecard.notes]:
            click.echo(note, err=True)
        write_csv(scorecard.to_frame(), sys.stdout)
    else:
        click.echo(json.dumps(scorecard.to_dict(), allow_nan=False))
    if plot:
        save_plot(scorecard.plot(plot_horizon), plot)
    if scorecard.skipped:
        sys.exit(1)
