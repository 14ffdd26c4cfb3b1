"""What the site holds and how it is kept current: plan.json, which the admin writes and `update` follows."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from tickercast.prices import store
from tickercast.prices.store import earlier
from tickercast.support import stored
from tickercast.support.errors import TickercastError
from tickercast.support.home import home

FORMAT = 2


@dataclass(frozen=True)
class SitePlan:
    folder: str = ""
    symbols: list[str] | None = None
    """None stands for every symbol that was fetched on purpose. Others are published only when named."""
    models: list[str] | None = None
    """Families. None stands for all that apply."""
    title: str = "tickercast"
    opening: str = ""
    samples: bool = False
    live_services: bool = True
    """Whether visitors may have their browser fetch prices from outside services."""
    stock_data: str = ""
    """Another address for the keyless data set of US stocks, or "off"."""
    retrain_after: int = 20
    """How many new rows make a model due to be continued; 0 for never."""
    update_at: str = ""
    """The UTC time of day, such as 22:30, at which `serve` updates."""
    scheduled_on: str = ""
    """When that time was set. No update is owed from before then."""
    ids: dict[str, str] = field(default_factory=dict, compare=False)
    """The security that each of `symbols` stood for when it was chosen."""
    chosen_on: str = field(default="", compare=False)
    """When the Publish page made these choices."""

    def last_update_time(self, now: datetime) -> datetime | None:
        """When the latest scheduled update fell due."""
        if not self.update_at:
            return None
        today = datetime.combine(now.astimezone(UTC), time.fromisoformat(self.update_at), UTC)
        latest = today if today <= now else today - timedelta(days=1)
        is_owed = not self.scheduled_on or latest >= datetime.fromisoformat(self.scheduled_on)
        return latest if is_owed else None


def load_plan() -> SitePlan:
    try:
        return plan_of(stored.read(_file(), dict[str, Any], FORMAT))
    except FileNotFoundError:
        return SitePlan()
    except ValueError as error:
        raise TickercastError(
            f"{_file()} is damaged ({error}). Correct it, or delete it and choose again in the admin."
        ) from error


def plan_of(fields: dict[str, Any]) -> SitePlan:
    """Build a plan, or raise `ValueError`. People edit the file, and a typo should show before the night."""
    for name in fields.keys() - {"format", *SitePlan.__dataclass_fields__}:
        raise ValueError(f"there is no setting {name}")
    plan = msgspec.convert(fields, SitePlan)
    try:
        plan.last_update_time(datetime.now(UTC))
    except TypeError:
        raise ValueError("scheduled_on names no time zone") from None
    return plan


def save_plan(plan: SitePlan) -> None:
    stored.write(_file(), pinned(plan), FORMAT, indent=2)


def pinned(plan: SitePlan, since: datetime | None = None) -> SitePlan:
    """The plan with an id for each name that lacks one: that of its holder at the time `since`, or now."""
    ids = {name: plan.ids.get(name) or _holder(name, since) for name in plan.symbols or ()}
    return replace(plan, ids={name: held for name, held in ids.items() if held})


def load_pinned_plan() -> SitePlan:
    """The saved plan, with ids. Format 1 has none, and nor has a name that was typed into the file."""
    plan = load_plan()
    return pinned(plan, datetime.fromtimestamp(_file().stat().st_mtime, UTC)) if plan.symbols else plan


def followed(plan: SitePlan) -> tuple[SitePlan, list[str]]:
    """The plan with each chosen security under its name now, and the names of those that are not stored."""
    by_id = cache(lambda: {entry.id: entry.symbol for entry in store.listing()})
    names, gone = {}, []
    for name in plan.symbols or ():
        wanted, holder = plan.ids.get(name), _holder(name)
        if wanted in (None, holder) or (store.has(name) and not holder):  # Loading it will say what is wrong.
            names[name] = name
        elif wanted in by_id():
            names[name] = by_id()[wanted]
        else:
            gone.append(name)
    renamed = {old.upper(): new for old, new in names.items()} | dict.fromkeys(map(str.upper, gone), "")
    return replace(
        plan,
        symbols=plan.symbols and list(dict.fromkeys(names.values())),
        opening=renamed.get(plan.opening.upper(), plan.opening),
        ids={new: plan.ids[old] for old, new in names.items() if old in plan.ids},
    ), gone


def is_superseded(plan: SitePlan) -> bool:
    """Whether other choices have been saved since these were made."""
    saved = load_plan()
    return saved.chosen_on > plan.chosen_on and _with_schedule(plan, saved) != saved


def save_site_choices(plan: SitePlan) -> None:
    """Save all but the schedule, which may have been changed while a job waited."""
    if not is_superseded(plan):
        save_plan(_with_schedule(plan, load_plan()))


def _with_schedule(plan: SitePlan, saved: SitePlan) -> SitePlan:
    schedule = {name: getattr(saved, name) for name in ("retrain_after", "update_at", "scheduled_on")}
    return replace(plan, **schedule)


def _holder(name: str, at: datetime | None = None) -> str:
    """The id of the security that had a name at that time, or has it now. Empty if there is none."""
    for copy in reversed(earlier.copies(name) if at else []):
        if at and copy.at >= at:
            return copy.id
    with suppress(TickercastError):
        return store.id_of(store.entry(name))
    return ""


def _file() -> Path:
    return home() / "plan.json"
