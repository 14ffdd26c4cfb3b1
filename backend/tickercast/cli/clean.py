"""The `clean` command."""

import logging
import sys
from pathlib import Path

import click

from tickercast.cli.reading import reading_options
from tickercast.prices.options import ReadOptions

log = logging.getLogger(__name__)


@click.command("clean")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@reading_options
def clean_command(files: tuple[Path, ...], reading: ReadOptions) -> None:
    """Print a price file as clean CSV, and report each repair.

    Several files are joined, as an exchange's one-day files need.
    """
    from tickercast.library import only, open_files
    from tickercast.prices.notes import with_advice
    from tickercast.support.tables import write_csv

    prices = only(open_files(files, reading))
    for repair in prices.repairs:
        log.warning("%s: %s", prices.symbol, with_advice(repair))
    write_csv(prices.to_table(), sys.stdout)
