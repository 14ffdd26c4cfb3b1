"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tickercast.settings import Settings
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically
from tickercast.support.outputs import require_not_an_input

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Command = Callable[..., Any]

DATE = click.DateTime(["%Y-%m-%d"])

format_option = click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), default="table")
features_option = click.option(
    "--features",
    multiple=True,
    callback=lambda _, __, given: ",".join(given),
    metavar="A,B",
    help="Columns of the price file for a family to see, such as rsi,sentiment.",
)
spot_option = click.option(
    "--spot", metavar="P", help="The price now, to start from in place of the last close."
)
dividend_yield_option = click.option(
    "--dividend-yield", metavar="PERCENT", help="The yearly dividend yield, in place of what the prices show."
)
interest_option = click.option(
    "--interest", metavar="PERCENT", help="The yearly rate, in place of the currency's built-in one."
)
exercise_option = click.option(
    "--exercise",
    type=click.Choice(["american", "european"]),
    help="By default, American for most stocks and funds, and European for an index.",
)
n_jobs_option = click.option(
    "--n-jobs", type=int, metavar="N", help="Workers for many symbols. By default, one for each core."
)
with_option = click.option(
    "--with", "extras", multiple=True, metavar="PRICES", help="An extra series for the model. Repeatable."
)


def gathered(
    argument: str, kind: Callable[..., object], options: dict[str, Any]
) -> Callable[[Command], Command]:
    """A decorator that adds the options, and hands them to the command as one `argument` of that `kind`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(*arguments: Any, **values: Any) -> Any:
            values[argument] = kind(**{name: values.pop(name) for name in options})
            return command(*arguments, **values)

        for option in reversed(options.values()):
            option(gather)
        return gather

    return decorate


def _sizes(ctx: click.Context, param: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    try:
        return None if text is None else tuple(int(size) for size in text.split(","))
    except ValueError:
        raise click.BadParameter("write each layer's size, with commas between: 64,32") from None


_TRAINING = {
    "units": click.option("--units", callback=_sizes, metavar="N,N", help="The layers' sizes."),
    "window": click.option("--window", type=int, help="The days that the network sees."),
    "epochs": click.option("--epochs", type=int, help="The most passes over the rows."),
    "rate": click.option("--rate", type=float, help="The learning rate."),
    "seed": click.option("--seed", type=int, help="The same seed gives the same model."),
    "cutoff": click.option("--cutoff", metavar="DATE", help="The last date that training may touch."),
}


training_options = gathered("settings", Settings, _TRAINING)


def scheduler_option(command: Command) -> Command:
    @click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    @wraps(command)
    def on_cluster(*arguments: Any, scheduler: str | None, **values: Any) -> Any:
        if scheduler is None:
            return command(*arguments, **values)
        from tickercast.support.cluster import cluster

        with cluster(scheduler):
            return command(*arguments, **values)

    return on_cluster


def _image(ctx: click.Context, param: click.Parameter, file: Path | None) -> Path | None:
    if file is not None and file.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise TickercastError(f"A plot is saved as .png, .svg or .pdf. Received: {file.name}.")
    return file


plot_option = click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_image,
    help="Save a chart as .png, .svg or .pdf.",
)


def save_plot(figure: "Figure", file: Path) -> None:
    others = {name: value for name, value in click.get_current_context().params.items() if name != "plot"}
    require_not_an_input("plot", file, others)
    with atomically(file) as draft:
        figure.savefig(draft, dpi=130)
