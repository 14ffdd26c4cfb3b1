"""`tickercast forecast`"""

import json
import sys
from pathlib import Path

import click

from tickercast.cli.options import format_option, plot_option, save_plot, with_option
from tickercast.cli.reading import reading_options
from tickercast.prices.options import ReadOptions


@click.command()
@click.argument("prices", nargs=-1, required=True)
@click.option("--model", default="pretrained", help="pretrained, a trained family, a baseline or a folder.")
@click.option("--horizon", type=int, help="Trading days ahead, up to a year. 20 by default.")
@click.option("--until", metavar="DATE", help="The last day to forecast, in place of --horizon.")
@format_option
@plot_option
@with_option
@reading_options
def forecast_command(
    prices: tuple[str, ...],
    model: str,
    horizon: int | None,
    until: str | None,
    form: str,
    plot: Path | None,
    extras: tuple[str, ...],
    reading: ReadOptions,
) -> None:
    """Forecast symbols or price files."""
    from tickercast.api.forecast import forecast
    from tickercast.forecasts.text import notes_on
    from tickercast.support.tables import write_csv

    forecasts = forecast(prices, model, horizon, extras, until=until, **vars(reading))
    if form == "table":
        click.echo(repr(forecasts))
    else:
        for symbol, made in forecasts.items():
            for note in notes_on(made):
                click.echo(f"{symbol}: {note}", err=True)
        frame = forecasts.to_frame()
        if form == "csv":
            write_csv(frame, sys.stdout)
        else:
            cells = frame.astype({"origin": str, "date": str}).astype(object).where(frame.notna(), None)
            click.echo(json.dumps(cells.to_dict("records")))
    if plot:
        save_plot(forecasts.plot(), plot)
    if forecasts.failures:
        sys.exit(1)
