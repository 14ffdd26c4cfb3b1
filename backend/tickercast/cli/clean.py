import logging
import sys
from pathlib import Path

import click

from tickercast.cli.reading import reading_options
from tickercast.errors import TickercastError
from tickercast.prices.options import ReadOptions

log = logging.getLogger(__name__)


@click.command("clean")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@reading_options
def clean_command(files: tuple[Path, ...], reading: ReadOptions) -> None:
    """Print a price file as clean CSV, and report each repair.

    Several files are joined, as an exchange's one-day files need.
    """
    from tickercast.prices.read import read_files
    from tickercast.tables import write_csv

    found = read_files(files, reading)
    if len(found) > 1:
        some = ", ".join(list(found)[:8]) + (", …" if len(found) > 8 else "")
        raise TickercastError(f"There are {len(found):,} symbols here ({some}). Choose one with --symbol.")
    [prices] = found.values()
    for repair in prices.repairs:
        log.warning("%s: %s", prices.symbol, repair.message)
    write_csv(prices.bars.reset_index(), sys.stdout)
