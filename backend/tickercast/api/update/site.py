"""Publish what a plan chose."""

import logging
from functools import partial
from pathlib import Path
from typing import Any

from tickercast.api.publish import Published, publish
from tickercast.api.update.outcome import Update
from tickercast.prices import store
from tickercast.publishing.catalogue import current_models
from tickercast.publishing.plan import SitePlan, followed
from tickercast.support.errors import TickercastError
from tickercast.support.lazy import Lazy
from tickercast.support.progress import track

log = logging.getLogger(__name__)


def publish_plan(plan: SitePlan, folder: Path, done: Update, **options: Any) -> Published:
    """Publish stored prices as they stand. A symbol or a model that has gone is left out, as a failure."""
    plan, gone = followed(plan)
    for symbol in gone:
        why = "Its name is now another security's" if store.has(symbol) else "It was removed"
        log.warning("%s is left out of the site. %s: restore it, or choose the symbols again.", symbol, why)
    wanted, names = symbols_of(plan), []
    for symbol in track(wanted, "Checking", len(wanted)):
        with done.attempt(f"{symbol} is left out of the site"):
            names.append(store.load(symbol).symbol)
    if not names and (wanted or plan.symbols is not None):
        raise TickercastError("None of the site's symbols is stored and readable, so it was left as it is.")
    is_left_out = plan.opening.upper() in {*map(str.upper, wanted)} - {*map(str.upper, names)}
    opened = Lazy({name: partial(store.load, name) for name in names})
    families = {version.family for version in current_models(opened)} if plan.models else set()
    models = [family for family in plan.models or () if family in families]
    if models:  # With none left, publishing refuses, and lists the choices.
        lacking = (family for family in plan.models or () if family not in families)
        done.failures += [
            f"{family} is left out of the site: no symbol has a current one." for family in lacking
        ]
    site = publish(
        folder,
        [opened] if names else [],
        models=models or plan.models or (),
        title=plan.title,
        opening=None if is_left_out else plan.opening,
        samples=plan.samples,
        live_services=plan.live_services,
        stock_data=plan.stock_data,
        **options,
    )
    done.failures += site.misses
    return site


def symbols_of(plan: SitePlan) -> list[str]:
    if plan.symbols is not None:
        return plan.symbols
    return [entry.symbol for entry in store.listing() if entry.is_chosen or entry.problem]
