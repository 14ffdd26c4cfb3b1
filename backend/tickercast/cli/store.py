"""The commands that read price files, and that fill, show and prune the store."""

from __future__ import annotations

import json
import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tickercast.cli.options import format_option
from tickercast.cli.reading import reading_options
from tickercast.prices.options import ReadOptions
from tickercast.sources.catalog import DEFAULT_SOURCE, SOURCES
from tickercast.support.errors import TickercastError
from tickercast.support.plurals import plural

if TYPE_CHECKING:
    import pandas as pd

    from tickercast.prices.store.saving import Outcome

log = logging.getLogger(__name__)

MOST_TO_DETAIL = 20
"""With more symbols than this, only doubtful repairs are listed."""
_HOW_TO_UNDO = "`tickercast undo SYMBOL` brings back what was stored before."


@click.command()
@click.argument("symbols", nargs=-1, metavar="SYMBOL...")
@click.option(
    "--source", type=click.Choice(list(SOURCES)), help=f"[default: the symbol's last, or {DEFAULT_SOURCE}]"
)
@click.option(
    "--replace", is_flag=True, help="Put the reply in place of the stored rows, even imported ones."
)
@click.option("--since", type=int, metavar="YEAR", help="b3: the first year.  [default: the last 5]")
@click.option("--top", type=click.IntRange(1), metavar="N", help="b3: also the N most traded symbols.")
def fetch_command(
    symbols: tuple[str, ...], source: str | None, replace: bool, since: int | None, top: int | None
) -> None:
    """Download daily prices into the store."""
    if source != "b3" and (since or top):
        raise click.UsageError("--since and --top go with --source b3.")
    if not symbols and not top:
        raise click.UsageError("Name at least one symbol, such as AAPL.")
    from tickercast import library

    if source != "b3":
        return _report(library.fetch(symbols, source, replace=replace), can_undo=replace)
    from tickercast.sources.b3 import B3

    b3 = B3(since=since)
    most_traded = b3.ranking()["symbol"].head(top).tolist() if top else []
    return _report(library.fetch([*symbols, *most_traded], b3, replace=replace), can_undo=replace)


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Replace the stored rows, where the default is to join them.")
@reading_options
def import_command(files: tuple[Path, ...], replace: bool, reading: ReadOptions) -> None:
    """Put price files in the store: tables, saved Yahoo pages or COTAHIST files.

    With no FILES, --earnings adds dates to symbols that are stored.
    """
    if not files and not reading.earnings:
        raise click.UsageError("Name at least one file.")
    from tickercast import library

    _report(library.import_files(files, reading, replace=replace), can_undo=True)


@click.command()
@format_option
def list_command(form: str) -> None:
    """Show the stored symbols, and how old their prices are."""
    import pandas as pd

    from tickercast.prices import store
    from tickercast.prices.calendars import describe_age

    entries, today = store.listing(), pd.Timestamp.now()
    for entry in entries:
        if entry.problem:
            log.warning("%s", entry.problem)
    if not entries:
        log.info("Nothing is stored yet. Try `tickercast fetch AAPL` or `tickercast import FILE`.")
    rows = [
        (
            *(entry.symbol, entry.name, entry.unit, entry.rows, str(entry.first), str(entry.last)),
            describe_age(entry.last, today),
            entry.source if entry.fetched_at else "imported",
            "yes" if entry.is_chosen else "if named",
        )
        for entry in entries
        if entry.last
    ]
    columns = ["symbol", "name", "currency", "rows", "first", "last", "age", "source", "published"]
    _show(pd.DataFrame(rows, columns=columns), form)


@click.command()
@click.argument("symbols", nargs=-1, required=True, metavar="SYMBOL...")
@click.option("--for-good", is_flag=True, help="Delete the earlier copies too, so that it can't be undone.")
def remove_command(symbols: tuple[str, ...], for_good: bool) -> None:
    """Take symbols' prices out of the store. Their trained models stay, for that security only."""
    from tickercast.api.edit_store import remove
    from tickercast.prices import store
    from tickercast.prices.store import earlier

    missing = [
        symbol for symbol in symbols if not (store.has(symbol) or (for_good and earlier.copies(symbol)))
    ]
    if missing:
        raise TickercastError(f"Not stored: {', '.join(missing)}. Nothing was removed.")
    names = list(dict.fromkeys(symbol.upper() for symbol in symbols))
    warnings = remove(names, for_good=for_good)
    click.echo("\n".join(f"{name}: removed" for name in names))
    for warning in warnings:
        log.warning("%s", warning)
    if not for_good:
        log.info(_HOW_TO_UNDO)


@click.command()
@click.argument("symbol")
@click.option("--list", "listed", is_flag=True, help="Show its earlier copies, and change nothing.")
@click.option(
    "--to", "number", type=int, metavar="COPY", help="The copy to bring back.  [default: the newest]"
)
def undo_command(symbol: str, listed: bool, number: int | None) -> None:
    """Bring back what a symbol held before an import, a replacement or its removal."""
    import pandas as pd

    from tickercast.prices.store import earlier, saving

    copies = earlier.copies(symbol)
    if not (listed and copies):
        return _report([saving.undo(symbol, number)])
    rows = [
        (
            copy.number,
            copy.entry.rows,
            str(copy.entry.first),
            str(copy.entry.last),
            copy.replaced_by,
            f"{copy.at:%Y-%m-%d %H:%M}",
            copy.details,
        )
        for copy in copies
    ]
    columns = ["copy", "rows", "first", "last", "until", "at (UTC)", "holds"]
    return _show(pd.DataFrame(rows, columns=columns), "table")


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--top", type=click.IntRange(1), default=20, metavar="N", help="How many symbols to show.")
@format_option
def rank_command(files: tuple[Path, ...], top: int, form: str) -> None:
    """Show B3's most traded symbols, in COTAHIST files or else over the last twelve months."""
    from tickercast.prices.read import cotahist
    from tickercast.sources.b3 import B3

    ranking = (cotahist.ranking(cotahist.read_quotes(*files)) if files else B3().ranking()).head(top)
    if form == "table":
        ranking["turnover"] = ranking["turnover"].map("R$ {:,.0f}".format)
        ranking["share"] = ranking["share"].map("{:.1%}".format)
    _show(ranking, form, right=("turnover", "share"))


def _report(outcomes: Sequence[Outcome], can_undo: bool = False) -> None:
    from tickercast.prices.store.earlier import copies

    unsaid = 0
    for outcome in outcomes:
        for note in outcome.notes:
            log.info("%s: %s", outcome.symbol, note)
        for repair in outcome.repairs:
            if repair.doubtful or len(outcomes) <= MOST_TO_DETAIL:
                log.warning("%s: %s", outcome.symbol, repair.message)
            else:
                unsaid += 1
        if outcome.error is None:
            click.echo(f"{outcome.symbol}: {plural(outcome.rows, 'row')}, {outcome.first} to {outcome.last}")
    if unsaid:
        log.info("%s routine repairs are not listed. `tickercast clean` lists a symbol's.", f"{unsaid:,}")
    if can_undo and any(outcome.notes and copies(outcome.symbol) for outcome in outcomes):
        log.info(_HOW_TO_UNDO)
    problems = [
        str(outcome.error) if outcome.symbol in str(outcome.error) else f"{outcome.symbol}: {outcome.error}"
        for outcome in outcomes
        if outcome.error
    ]
    if len(outcomes) > 1 and problems:
        problems.insert(0, f"{len(problems):,} of {len(outcomes):,} failed.")
    if problems:
        raise TickercastError("\n".join(problems))


def _show(table: pd.DataFrame, form: str, right: Sequence[str] = ("rows",)) -> None:
    from tabulate import tabulate

    from tickercast.support.tables import write_csv

    records = table.to_dict("records")
    if form == "csv":
        write_csv(table, sys.stdout)
    elif form == "json":
        click.echo(json.dumps(records, indent=2))
    elif records:
        sides = ["right" if column in (*right, "days") else "left" for column in table]
        click.echo(tabulate(records, "keys", disable_numparse=True, colalign=sides))


@click.command()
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
