"""What the site holds and how it is kept current: plan.json, which the admin writes and `update` follows."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from typing import Any

import msgspec

from tickercast.support import stored
from tickercast.support.errors import TickercastError
from tickercast.support.home import home

FORMAT = 1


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
    retrain_after: int = 20
    """How many new rows make a model due to be continued; 0 for never."""
    update_at: str = ""
    """The UTC time of day, such as 22:30, at which `serve` updates."""
    scheduled_on: str = ""
    """When that time was set. No update is owed from before then."""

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
    """People edit the file, and a slip should show now and not in the night. One raises `ValueError`."""
    for name in fields.keys() - {"format", *SitePlan.__dataclass_fields__}:
        raise ValueError(f"there is no setting {name}")
    plan = msgspec.convert(fields, SitePlan)
    try:
        plan.last_update_time(datetime.now(UTC))
    except TypeError:
        raise ValueError("scheduled_on names no time zone") from None
    return plan


def save_plan(plan: SitePlan) -> None:
    stored.write(_file(), plan, FORMAT, indent=2)


def save_site_choices(plan: SitePlan) -> None:
    """Save all but the schedule, which may have been changed while a job waited."""
    saved = load_plan()
    schedule = {name: getattr(saved, name) for name in ("retrain_after", "update_at", "scheduled_on")}
    save_plan(replace(plan, **schedule))


def _file() -> Path:
    return home() / "plan.json"
