"""The `tickercast` command. Each command imports its work when it runs, so that `--help` is instant."""

import atexit
import gc
import io
import logging
import os
import sys
from importlib import import_module

import click

from tickercast.cli.advice import FlagFormatter, in_flags
from tickercast.support.errors import TickercastError

COMMANDS = {
    "serve": "site",
    "fetch": "store",
    "import": "store",
    "list": "store",
    "remove": "store",
    "undo": "store",
    "rank": "store",
    "clean": "store",
    "forecast": "forecast",
    "odds": "answers",
    "trade": "answers",
    "options": "answers",
    "strategy": "answers",
    "portfolio": "answers",
    "backtest": "backtest",
    "train": "train",
    "pretrain": "train",
    "find-rate": "train",
    "models": "models",
    "reproduce": "reproduce",
    "export": "site",
    "publish": "site",
    "update": "site",
    "mcp": "mcp",
    "password": "site",
}
"""Each command's module in this package, where it is defined as `<command>_command`."""

OBJECTS_BETWEEN_SWEEPS = 100_000


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name.replace('-', '_')}_command")
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except TickercastError as error:
            raise click.ClickException(in_flags(str(error), _invoked(ctx))) from error
        except MemoryError as error:
            raise click.ClickException("There is not enough memory. Take fewer symbols at a time.") from error
        except OSError as error:
            place = f" ({error.filename})" if error.filename else ""
            raise click.ClickException(f"{error.strerror or error}{place}.") from error


def _take_over_process() -> None:
    """Settings for the whole process, which a command may choose and a library may not."""
    os.environ["KERAS_BACKEND"] = "tensorflow"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # The locale's may lack a symbol's letters.
    # NumPy and SciPy would each start a thread a core, which spin at first and get no large sum to share.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make a million lasting objects. Sweeping them, then and at exit, costs a sixth of a short run.
    gc.set_threshold(OBJECTS_BETWEEN_SWEEPS)
    atexit.register(gc.freeze)


def _invoked(ctx: click.Context) -> click.Command | None:
    return main.get_command(ctx, ctx.invoked_subcommand or "")


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="tickercast")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Honest stock forecasts: a range, the odds, and a track record. Not investment advice."""
    _take_over_process()
    log = logging.getLogger("tickercast")
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.handlers[0].setFormatter(FlagFormatter(_invoked(ctx)))
    log.propagate = False
    log.setLevel(logging.INFO)
