"""Start a training, the learning-rate finder or a classic recipe."""

from typing import Any

from flask import render_template
from flask.typing import ResponseReturnValue

from tickercast.classics.recipes import RECIPES, recipe_for
from tickercast.families import FAMILIES, name_of
from tickercast.prices import store
from tickercast.server.admin import stored
from tickercast.server.admin.forms import (
    back_to,
    in_store,
    named,
    parsed,
    queued,
    stored_symbols,
    text,
    ticked,
)
from tickercast.server.jobs import records
from tickercast.settings import Settings
from tickercast.support.errors import TickercastError


def index() -> ResponseReturnValue:
    return render_template(
        "training.html",
        entries=stored.readable_symbols(),
        families=FAMILIES,
        recipes=RECIPES,
        jobs=records.recent("train", "find_rate", "reproduce", limit=5),
    )


@back_to(index)
def start() -> ResponseReturnValue:
    family, symbols = name_of(text("family")), stored_symbols("symbol")
    common = {"family": family, "extras": _extras(), "settings": _settings()}
    if not symbols:
        raise TickercastError("Tick at least one symbol.")
    if text("action") == "find_rate":
        return queued("find_rate", f"Find a rate for {family} on {symbols[0]}", symbol=symbols[0], **common)
    resume = text("from") == "current"
    title = f"{'Continue' if resume else 'Train'} {family} on {named(symbols)}"
    return queued("train", title, symbols=symbols, resume=resume, promote=ticked("promote"), **common)


@back_to(index)
def classic() -> ResponseReturnValue:
    family, symbol = text("recipe"), text("prices")
    own = named(stored_symbols("prices") or recipe_for(family).symbols)
    settings = vars(Settings(epochs=parsed("recipe_epochs", int, "The epochs", "a whole number")))
    return queued("reproduce", f"Classic {family} on {own}", family=family, symbol=symbol, settings=settings)


def _settings() -> dict[str, Any]:
    """Checked here, so that a slip is caught before it has waited in the queue."""
    chosen = Settings(
        units=parsed("units", _sizes, "The layer sizes", "whole numbers, such as 64, 32"),
        window=parsed("window", int, "The window", "a whole number of days"),
        epochs=parsed("epochs", int, "The epochs", "a whole number"),
        rate=parsed("rate", _decimal, "The learning rate", "a number such as 0.001"),
        seed=parsed("seed", int, "The seed", "a whole number"),
        cutoff=text("cutoff") or None,
    )
    return vars(chosen)


def _extras() -> list[str]:
    typed = text("extra")
    return in_store([typed] if store.has(typed) else map(str.strip, typed.split(",")))


def _decimal(typed: str) -> float:
    """A phone's number pad has only a comma in many countries."""
    return float(typed.replace(",", "."))


def _sizes(typed: str) -> tuple[int, ...]:
    return tuple(map(int, typed.replace(",", " ").split()))
