"""The nightly round: refresh, continue the models that are due, promote, record and publish."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from tickercast import last_update, ledger, library, modelling, registry
from tickercast.errors import TickercastError
from tickercast.families import FAMILIES
from tickercast.home import home
from tickercast.lazy import Lazy
from tickercast.plan import Plan, load_plan, site_folder
from tickercast.prices import store
from tickercast.prices.calendars import describe_age
from tickercast.progress import track
from tickercast.promotion import FEWEST_ORIGINS, promote_if_earned, ruling_on
from tickercast.publishing.catalogue import current_models
from tickercast.publishing.site import Published, publish
from tickercast.settings import Settings
from tickercast.sources.refreshing import is_behind
from tickercast.sources.source import Clock, utc_now

TRAINED_TOGETHER = 100
"""Enough to fill the cores, and few enough to hold in memory."""

LONGEST_HOLIDAY = 10
"""Days. Shanghai closes for that long."""

log = logging.getLogger(__name__)


@dataclass
class Update:
    refreshed: list[str] = field(default_factory=list)
    continued: list[registry.Version] = field(default_factory=list)
    promoted: list[registry.Version] = field(default_factory=list)
    site: Published | None = None
    failures: list[str] = field(default_factory=list)
    """None of these stopped the rest."""

    def __str__(self) -> str:
        published = f"published to {self.site.folder}" if self.site else "nothing published"
        return (
            f"Symbols refreshed: {len(self.refreshed):,}; models continued: {len(self.continued):,}, "
            f"promoted: {len(self.promoted):,}; {published}."
        )

    @contextmanager
    def attempt(self, subject: str) -> Iterator[None]:
        try:
            yield
        except (TickercastError, OSError) as error:
            self.failures.append(f"{subject}: {error}")
        except Exception as error:  # Such as TensorFlow out of memory. The site still needs its prices.
            log.exception("%s stopped on an unexpected error.", subject)
            self.failures.append(f"{subject}: {type(error).__name__}: {error}")


def update(symbols: Sequence[str] = (), *, now: Clock = utc_now, **changes: Any) -> Update:
    """Follow the saved plan, with `changes` to its fields for this run only.

    `symbols` narrows the round to those, and fetches any that are missing. The saved site keeps its other
    symbols all the same; one that is given as `folder` holds only these.
    """
    named = [symbol.strip() for symbol in ([symbols] if isinstance(symbols, str) else symbols)]
    done = Update()
    try:
        _follow_plan(named, changes, now, done)
    except BaseException as error:
        done.failures.append(str(error) or "It was stopped before it had finished.")
        raise
    finally:
        last_update.save(last_update.LastUpdate(now().timestamp(), str(done), done.failures))
    return done


def _follow_plan(named: list[str], changes: dict[str, Any], now: Clock, done: Update) -> None:
    plan = load_plan()
    if named and changes.get("folder"):
        opening = plan.opening if plan.opening.upper() in map(str.upper, named) else ""
        plan = replace(plan, symbols=named, opening=opening)
    plan = replace(plan, **changes)
    folder = site_folder(str(plan.folder)) if plan.folder else None
    with _alone():
        _refresh(named, now, done)
        if plan.retrain_after:
            _continue_models(named, plan.retrain_after, done)
        if folder is None:
            log.info("No folder to publish to. Choose one in the admin, or give --to DIR.")
            return
        with done.attempt("Publishing"):
            # As when cron has another home folder than the shell. Samples would replace the real site.
            if plan.symbols is None and not plan.samples and not _wanted(plan):
                raise TickercastError(
                    f"{home()} holds no fetched symbol, so the site was left as it is. Name the symbols."
                )
            done.site = publish_plan(plan, folder, done, now=now)


def publish_plan(plan: Plan, folder: Path, done: Update, **options: Any) -> Published:
    """Publish stored prices as they stand. A symbol or a model that has gone is left out, as a failure."""
    wanted, names = _wanted(plan), []
    for symbol in track(wanted, "Checking", len(wanted)):
        with done.attempt(f"{symbol} is left out of the site"):
            names.append(store.load(symbol).symbol)
    if not names and (wanted or plan.symbols is not None):
        raise TickercastError("None of the site's symbols is stored and readable, so it was left as it is.")
    is_left_out = plan.opening.upper() in {*map(str.upper, wanted)} - {*map(str.upper, names)}
    families = {version.family for version in current_models(set(names))}
    models = [family for family in plan.models or () if family in families]
    if models:  # With none left, publishing refuses, and lists the choices.
        gone = (family for family in plan.models or () if family not in families)
        done.failures += [
            f"{family} is left out of the site: no symbol has a current one." for family in gone
        ]
    with ledger.misses_to(done.failures.append):
        return publish(
            folder,
            Lazy({name: partial(store.load, name) for name in names}),
            models=models or plan.models or (),
            title=plan.title,
            opening=None if is_left_out else plan.opening,
            samples=plan.samples,
            **options,
        )


def _wanted(plan: Plan) -> list[str]:
    if plan.symbols is not None:
        return plan.symbols
    return [entry.symbol for entry in store.listing() if entry.fetched_at or entry.problem]


@contextmanager
def _alone() -> Iterator[None]:
    """A second update waits for the first, and then finds little left to do."""
    home().mkdir(parents=True, exist_ok=True)
    lock = FileLock(home() / ".update.lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        log.info("Another update is running. This one starts when it ends.")
        held = lock.acquire()
    with held:
        yield


def _current_models(named: Sequence[str]) -> list[registry.Version]:
    chosen = {name.upper() for name in named}
    return [
        version
        for version in registry.versions()
        if version.family in FAMILIES
        and (not named or version.symbol.upper() in chosen)
        and version.is_current
        and store.has(version.symbol)
    ]


def _refresh(named: Sequence[str], now: Clock, done: Update) -> None:
    stored = {entry.symbol.upper(): entry for entry in store.listing()}
    wanted = [name.upper() for name in named or stored]
    for version in _current_models(named) if named else []:
        with done.attempt(str(version)):
            wanted += [name.upper() for name in version.card["extras"] if name.upper() in stored]
    due = [name for name in wanted if name not in stored or is_behind(stored[name], now())]
    for outcome in library.fetch(due, now=now):
        if outcome.error is None:
            done.refreshed.append(outcome.symbol)
            _warn_if_silent(store.entry(outcome.symbol), now)
            continue
        last = stored[outcome.symbol].last if outcome.symbol in stored else None
        kept = (
            f" Its stored prices are kept; the last is from {last}, {describe_age(last, now())}."
            if last
            else ""
        )
        done.failures.append(f"{outcome.symbol}: {outcome.error}{kept}")


def _warn_if_silent(entry: store.Entry, now: Clock) -> None:
    if entry.last and (now().date() - entry.last).days > LONGEST_HOLIDAY:
        log.warning("%s has had no price since %s. It may be halted or delisted.", entry.symbol, entry.last)


def _continue_models(named: Sequence[str], retrain_after: int, done: Update) -> None:
    due = defaultdict(list)
    for version in _current_models(named):
        with done.attempt(str(version)):
            if _is_due(version, retrain_after):
                due[version.family].append(version.symbol)
    for family, symbols in due.items():
        for first in range(0, len(symbols), TRAINED_TOGETHER):
            with done.attempt(f"Continuing {family}"):
                _continue(family, symbols[first : first + TRAINED_TOGETHER], done)


def _is_due(version: registry.Version, retrain_after: int) -> bool:
    """Count the rows that training would gain. The latest are always held back, to judge it on.

    A version that was tried and lost counts too, or it would be trained again every night.
    """
    from tickercast.training.examples import up_to_cutoff  # It starts TensorFlow.

    prices = store.load(version.symbol)
    trainable = up_to_cutoff(prices, Settings()).dates
    tried = [other for other in registry.versions(version.symbol, version.family) if ruling_on(other)]
    newest = max(pd.Timestamp(other.card["cutoff"]) for other in [version, *tried])
    can_be_judged = len(prices) - len(trainable) > FEWEST_ORIGINS
    return can_be_judged and int((trainable > newest).sum()) >= retrain_after


def _continue(family: str, symbols: Sequence[str], done: Update) -> None:
    prices = {symbol: store.load(symbol) for symbol in symbols}
    trained = modelling.train(family, list(prices.values()), resume=True, promote=False)
    done.failures += [f"{symbol}: {error}" for symbol, error in trained.failures.items()]
    for symbol, version in trained.items():
        done.continued.append(version)
        with done.attempt(str(version)):
            if promote_if_earned(version, prices[symbol]).promoted:
                done.promoted.append(version)
