"""Measure tickercast beside its peers, and print a Markdown table. docs/benchmarks.md has the method."""

import compileall
import os
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

import click

import tickercast
from inputs import Inputs
from measuring import Figure
from rows import (
    answers,
    backtesting,
    browser,
    cotahist,
    forecasting,
    reading,
    scaling,
    startup,
    store,
    training,
)

Row = Callable[[Inputs], Iterator[Figure]]

TIMED: dict[str, Row] = {
    "pytorch": training.against_pytorch,
    "keras": training.against_keras,
    "neuralforecast": backtesting.against_neuralforecast,
    "arch": backtesting.against_arch,
    "chronos-market": forecasting.market,
    "chronos-batch": forecasting.batch,
    "year": answers.year,
    "cotahist": cotahist.measure,
    "browser": browser.measure,
    "startup": startup.measure,
    "symbols": scaling.symbols,
    "history": scaling.history,
    "reading": reading.measure,
    "store": store.measure,
}
UNTIMED: dict[str, Row] = {"many-models": scaling.many_models}
"""These are run only by name. They take minutes, and need no quiet machine."""
ROWS = TIMED | UNTIMED
HEADER = Figure("Work", "tickercast", "Beside", "Result", "Notes")


def show(cells: tuple[str, ...]) -> None:
    click.echo(f"| {' | '.join(cells)} |")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--quick", is_flag=True, help="Tiny sizes, which show only that the rows run.")
def main(data: Path, rows: tuple[str, ...], quick: bool) -> None:
    # An installed package has its bytecode, as the peers do. A checkout may not.
    compileall.compile_dir(tickercast.__path__[0], quiet=1)
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"TICKERCAST_HOME": f"{scratch}/home", "TICKERCAST_OFFLINE": "1"}
        inputs = Inputs(data, Path(scratch), quick)
        show(HEADER)
        show(("---",) * len(HEADER))
        for name in rows or TIMED:
            started = time.perf_counter()
            try:
                for figure in ROWS[name](inputs):
                    show(figure)
            except Exception as error:  # The other rows are still worth their minutes.
                failed.append(name)
                click.echo(traceback.format_exc() + str(getattr(error, "stderr", None) or ""), err=True)
            click.echo(f"{name} took {time.perf_counter() - started:.0f} s", err=True)
    if failed:
        raise click.ClickException(f"These rows failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main(prog_name="python benchmarks")
