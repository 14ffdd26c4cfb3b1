"""The options of every command that reads prices."""

import logging
from functools import partial
from typing import Any

import click

from tickercast.cli.options import DATE, gathered
from tickercast.prices.options import ReadOptions


def _named_columns(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write what the column holds, then its header or position: close=Last")
    return dict(pair.split("=", 1) for pair in pairs)


OPTIONS = {
    "symbol": click.option("--symbol", help="The symbol to take from a file of many, or a name for its one."),
    "as_of": click.option("--as-of", type=DATE, metavar="DATE", help="Ignore rows after this day."),
    "day_first": click.option(
        "--day-first/--month-first", default=None, help="How to read 01/02/2024, if the file doesn't show it."
    ),
    "decimal": click.option(
        "--decimal", type=click.Choice([".", ","]), help="The decimal mark, if the file doesn't show it."
    ),
    "encoding": click.option("--encoding", help="Of a text file, such as shift_jis, if the guess is wrong."),
    "columns": click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="ROLE=HEADER",
        callback=_named_columns,
        help="Name a column by header or position: date=When, close=3. Repeatable.",
    ),
    "currency": click.option(
        "--currency", metavar="CODE", help="The prices' unit, such as USD, or GBp for pence."
    ),
    "lot": click.option("--lot", type=int, metavar="N", help="The number of shares that trade together."),
    "splits": click.option(
        "--splits",
        type=click.Choice(["auto", "undo", "keep"]),
        default="auto",
        help="A jump that could be a split or a real move: go by the evidence, undo it, or keep it.",
    ),
    "join": click.option(
        "--join",
        type=click.Choice(["ask", "split", "as-is"]),
        default="ask",
        help="Histories of a symbol that don't clearly agree: stop, or join them at a split, or as they are.",
    ),
    "earnings": click.option(
        "--earnings",
        metavar="FILE_OR_DATE",
        help="Earnings dates: a file of symbol,date and perhaps time, or the next date, such as 2025-04-30, "
        '"2025-04-30 after" (the close) or 2025-04-28..2025-05-02.',
    ),
}


def log_repairs_from(level: int = logging.WARNING) -> None:
    """Log only the repairs of this level or above while the command runs. `clean` lists them all."""
    from tickercast.prices.notes import log

    click.get_current_context().call_on_close(partial(log.setLevel, log.level))
    log.setLevel(level)


def _start_reading(**options: Any) -> ReadOptions:
    log_repairs_from()
    return ReadOptions(**options)


reading_options = gathered("reading", _start_reading, OPTIONS)
