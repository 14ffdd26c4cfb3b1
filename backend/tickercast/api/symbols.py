"""Remove or rename a stored symbol, and keep the saved publishing choices true."""

from contextlib import suppress
from dataclasses import replace

from tickercast import registry
from tickercast.prices import store
from tickercast.prices.messages import some_of
from tickercast.prices.store import saving
from tickercast.publishing.plan import load_plan, save_plan
from tickercast.support.errors import TickercastError

MODELS_NAMED = 3


def remove(symbols: list[str], *, for_good: bool = False) -> list[str]:
    """Take symbols out of the store. Returns what else that changes, as warnings."""
    # Left chosen, a symbol would publish whatever file next takes its name.
    unchosen = [symbol for symbol in symbols if _change_in_plan(symbol, "")]
    for symbol in symbols:
        saving.remove(symbol, for_good=for_good)
    told = "is taken out of the Publish page’s choices. If you restore it, choose it again."
    return [*(f"{symbol} {told}" for symbol in unchosen), *_models_that_lack(symbols)]


def rename(symbol: str, name: str) -> tuple[saving.Outcome, list[str]]:
    """Give imported prices another name. Also returns what else that changes, as warnings."""
    outcome = saving.rename(symbol, name)
    _change_in_plan(symbol, outcome.symbol)
    return outcome, _models_that_lack([symbol])


def _change_in_plan(old: str, new: str) -> bool:
    """Put `new`, or nothing if that is empty, where the plan names `old`. Says whether it did."""

    def changed(name: str) -> str:
        return new if name.upper() == old.upper() else name

    plan = load_plan()
    symbols = plan.symbols and [*filter(None, map(changed, plan.symbols))]
    updated = replace(plan, symbols=symbols, opening=changed(plan.opening))
    if updated != plan:
        save_plan(updated)
    return updated != plan


def _models_that_lack(symbols: list[str]) -> list[str]:
    needy: dict[str, list[str]] = {symbol.upper(): [] for symbol in symbols if not store.has(symbol)}
    for version in registry.versions():
        with suppress(TickercastError):
            for name in needy.keys() & map(str.upper, version.card["extras"] if version.is_current else ()):
                needy[name].append(str(version))
    return [
        f"Without the series {name}, these cannot be published: {some_of(own[:MODELS_NAMED], len(own))}."
        for name, own in needy.items()
        if own
    ]
