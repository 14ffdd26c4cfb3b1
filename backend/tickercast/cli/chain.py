"""`tickercast options`"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tickercast.cli.forecast import print_results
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
