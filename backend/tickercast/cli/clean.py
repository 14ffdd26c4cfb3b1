import logging
import sys
from pathlib import Path

import click

from tickercast.cli.reading import reading_options
from tickercast.prices.options import ReadOptions

log = logging.getLogger(__name__)

SWITCHES = {"split": " If so, add --splits keep.", "jump": " If so, add --splits undo."}


@click.command("clean")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@reading_options
def clean_command(files: tuple[Path, ...], reading: ReadOptions) -> None:
    """Print a price file as clean CSV, and report each repair.

    Several files are joined, as an exchange's one-day files need.
    """
    from tickercast.library import only, open_files
    from tickercast.support.tables import write_csv

    prices = only(open_files(files, reading))
    for repair in prices.repairs:
        switch = SWITCHES.get(repair.kind, "") if repair.doubtful else ""
        log.warning("%s: %s%s", prices.symbol, repair.message, switch)
    write_csv(prices.bars.reset_index(), sys.stdout)
