"""Remove or rename a stored symbol, and say what else that changes."""

from contextlib import suppress
from dataclasses import replace

from tickercast import registry
from tickercast.prices import store
from tickercast.prices.messages import some_of
from tickercast.prices.store import saving
from tickercast.publishing.plan import SitePlan, followed, load_pinned_plan, save_plan
from tickercast.support.errors import TickercastError

MODELS_NAMED = 3


def remove(symbols: list[str], *, for_good: bool = False) -> list[str]:
    """Take symbols out of the store. Returns what else that changes, as warnings."""
    versions, plan = registry.versions(), _saved_with_ids()
    chosen = {*map(str.upper, followed(plan)[0].symbols or ())}
    leaving = [symbol for symbol in symbols if symbol.upper() in chosen]
    for symbol in symbols:
        saving.remove(symbol, for_good=for_good)
    if for_good:
        _forget_in_plan(plan, symbols)
    told = "leaves the site at the next publish or update" + ("." if for_good else ", unless you restore it.")
    return [*(f"{symbol} {told}" for symbol in leaving), *_models_that_lack(symbols, versions)]


def rename(symbol: str, name: str) -> tuple[saving.Outcome, list[str]]:
    """Give imported prices another name. Also returns what else that changes, as warnings."""
    versions, plan = registry.versions(), _saved_with_ids()
    outcome = saving.rename(symbol, name)
    renamed, gone = followed(plan)
    if renamed.symbols:  # Its id would find it all the same, but people read the file.
        names = list(dict.fromkeys([*renamed.symbols, *gone]))
        save_plan(replace(renamed, symbols=names, ids=plan.ids | renamed.ids))
    return outcome, _models_that_lack([symbol], versions)


def _saved_with_ids() -> SitePlan:
    """Write down which security each chosen name stands for, while the store can still tell."""
    if (plan := load_pinned_plan()).symbols:
        save_plan(plan)
    return plan


def _forget_in_plan(plan: SitePlan, symbols: list[str]) -> None:
    gone = {*map(str.upper, followed(plan)[1])} & {*map(str.upper, symbols)}
    if plan.symbols and gone:
        kept = [name for name in plan.symbols if name.upper() not in gone]
        save_plan(replace(plan, symbols=kept, opening="" if plan.opening.upper() in gone else plan.opening))


def _models_that_lack(symbols: list[str], versions: list[registry.Version]) -> list[str]:
    needy: dict[str, list[str]] = {symbol.upper(): [] for symbol in symbols if not store.has(symbol)}
    for version in versions:
        with suppress(TickercastError):
            for name in needy.keys() & map(str.upper, version.card["extras"] if version.is_current else ()):
                needy[name].append(str(version))
    return [
        f"Without the series {name}, these cannot be published: {some_of(names[:MODELS_NAMED], len(names))}."
        for name, names in needy.items()
        if names
    ]
