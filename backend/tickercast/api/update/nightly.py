"""Run the nightly update: refresh, continue the models that are due, promote, record and publish."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from filelock import FileLock, Timeout

from tickercast.api.update import last_update
from tickercast.api.update.outcome import Update
from tickercast.api.update.refreshing import refresh
from tickercast.api.update.retraining import continue_models
from tickercast.api.update.site import publish_plan, symbols_of
from tickercast.library import several
from tickercast.publishing.folder import site_folder
from tickercast.publishing.plan import SitePlan, load_pinned_plan, plan_of
from tickercast.sources.source import Clock, utc_now
from tickercast.support.errors import TickercastError
from tickercast.support.home import home

log = logging.getLogger(__name__)


def update(
    symbols: Sequence[str] | Mapping[str, str | None] = (), *, now: Clock = utc_now, **changes: Any
) -> Update:
    """Follow the saved plan, with `changes` to its fields for this run only.

    `symbols` narrows the round to those, and fetches any that are missing; a dict gives each one's source.
    The saved site keeps its other symbols all the same; one that is given as `folder` holds only these.
    """
    sources = symbols if isinstance(symbols, Mapping) else dict.fromkeys(several(symbols))
    named = {symbol.strip(): source for symbol, source in sources.items()}
    done = Update()
    try:
        with last_update.copying_warnings(done.warnings):
            _follow_plan(named, changes, now, done)
    except BaseException as error:
        done.failures.append(str(error) or "It was stopped before it had finished.")
        raise
    finally:
        last_update.save(last_update.LastUpdate(now().timestamp(), str(done), done.failures, done.warnings))
    return done


def _follow_plan(
    sources: Mapping[str, str | None], changes: dict[str, Any], now: Clock, done: Update
) -> None:
    plan, named = load_pinned_plan(), list(sources)
    if named and changes.get("folder"):
        opening = plan.opening if plan.opening.upper() in map(str.upper, named) else ""
        plan = replace(plan, symbols=named, opening=opening, ids={})
    plan = _changed(plan, changes)
    folder = site_folder(plan.folder) if plan.folder else None
    with _alone():
        refresh(sources, now, done)
        if plan.retrain_after:
            continue_models(named, plan.retrain_after, done)
        if folder is None:
            log.info("No folder to publish to. Choose one in the admin, or give `folder`.")
            return
        with done.attempt("Publishing"):
            # As when cron has another home folder than the shell. Samples would replace the real site.
            if plan.symbols is None and not plan.samples and not symbols_of(plan):
                raise TickercastError(
                    f"{home()} holds no fetched symbol, so the site was left as it is. Name the symbols."
                )
            done.site = publish_plan(plan, folder, done, now=now)


def _changed(plan: SitePlan, changes: dict[str, Any]) -> SitePlan:
    for name in changes.keys() - SitePlan.__dataclass_fields__:
        raise TickercastError(
            f"There is no option `{name}`. Choose from {', '.join(SitePlan.__dataclass_fields__)}."
        )
    fields = asdict(plan) | changes
    fields |= {name: str(fields[name] or "") for name in ("folder", "opening")}
    fields["models"] = fields["models"] and several(fields["models"])
    try:
        return plan_of(fields)
    except ValueError as error:
        raise TickercastError(f"An option is wrong: {error}.") from error


@contextmanager
def _alone() -> Iterator[None]:
    """Hold the update's lock, so that a second update waits for the first."""
    home().mkdir(parents=True, exist_ok=True)
    lock = FileLock(home() / ".update.lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        log.info("Another update is running. This one starts when it ends.")
        held = lock.acquire()
    with held:
        yield
