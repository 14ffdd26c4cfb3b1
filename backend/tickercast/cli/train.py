"""`tickercast train`, `pretrain` and `find-rate`"""

import sys
from pathlib import Path
from typing import Any

import click

from tickercast.cli.advice import in_flags
from tickercast.cli.models import show_versions
from tickercast.cli.options import (
    features_option,
    n_jobs_option,
    plot_option,
    save_plot,
    scheduler_option,
    training_options,
    with_option,
)
from tickercast.cli.reading import reading_options
from tickercast.families import FAMILIES
from tickercast.prices.options import ReadOptions
from tickercast.settings import Settings

INTERRUPTED = (
    "\nStopped. A symbol that was not finished keeps its earlier model. "
    "Run the same command again to go on from its last epoch."
)

family_argument = click.argument("family", type=click.Choice(list(FAMILIES), case_sensitive=False))


@click.command()
@family_argument
@click.argument("prices", nargs=-1, required=True)
@click.option("--continue", "resume", is_flag=True, help="Go on from the current model, with newer rows.")
@click.option(
    "--promote/--no-promote",
    default=None,
    help="Make it the current model, or don't.  [default: unless it is shown to be worse]",
)
@training_options
@features_option
@with_option
@plot_option
@n_jobs_option
@scheduler_option
@reading_options
def train_command(plot: Path | None, settings: Settings, reading: ReadOptions, **choices: Any) -> None:
    """Train, score and export a model per symbol."""
    from tickercast.api.train import train
    from tickercast.registry.findings import describe_findings, describe_verdicts

    try:
        trained = train(**choices, **vars(settings), **vars(reading))
    except KeyboardInterrupt:
        click.echo(INTERRUPTED, err=True)
        sys.exit(130)
    click.echo(f"{describe_verdicts(trained.values())}\n")
    show_versions(trained.values())
    click.echo(in_flags(describe_findings(trained.values()), click.get_current_context().command))
    if plot:
        save_plot(trained.plot(), plot)
    if trained.failures:
        sys.exit(1)


@click.command()
@click.argument("prices", nargs=-1, required=True)
@click.option("--until", required=True, metavar="DATE", help="The last date that training may touch.")
@click.option("--epochs", type=int, help="Passes over the rows.")
@click.option("--rate", type=float, help="The peak learning rate.")
@click.option("--seed", type=int, help="The same seed gives the same model.")
@click.option("--output", type=click.Path(path_type=Path), help="Write to this new folder, not the home one.")
@click.option("--promote", is_flag=True, help="Make it the default even if it doesn't beat the current one.")
@reading_options
def pretrain_command(
    prices: tuple[str, ...], until: str, output: Path | None, reading: ReadOptions, **settings: Any
) -> None:
    """Train one model for all symbols."""
    from tickercast.api.pretrain import pretrain

    version = pretrain(prices, until, output, **settings, **vars(reading))
    show_versions([version])
    if version.is_current:
        undo = "tickercast models --promote pretrained@0"
        click.echo(f"This is now the default model. `{undo}` goes back to the shipped one.", err=True)
    elif output is None:
        use = f"Use this one with `--model {version}`, or `tickercast models --promote {version}`."
        click.echo(f"The default model stays. {use}", err=True)


@click.command()
@family_argument
@click.argument("prices")
@training_options
@features_option
@with_option
@plot_option
@reading_options
def find_rate_command(
    family: str,
    prices: str,
    settings: Settings,
    features: str,
    extras: tuple[str, ...],
    plot: Path | None,
    reading: ReadOptions,
) -> None:
    """Suggest a learning rate for a family on one symbol."""
    from tickercast.api.train import find_rate

    sweep = find_rate(family, prices, extras, features=features, **vars(settings), **vars(reading))
    click.echo(sweep.to_frame().to_string(index=False, formatters=["{:.1e}".format, "{:.5f}".format]))
    click.echo(f"\nSuggested: --rate {sweep.suggestion:g}")
    if plot:
        save_plot(sweep.plot(), plot)
