"""What the site holds and how it is kept current: plan.json, which the admin writes and `update` follows."""

import json
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, home, read_json

FORMAT = 1


@dataclass(frozen=True)
class Plan:
    folder: str = ""
    symbols: list[str] | None = None
    """None stands for every fetched symbol. Imported prices are published only when they are named."""
    models: list[str] | None = None
    """Families. None stands for all that apply."""
    title: str = "tickercast"
    opening: str = ""
    samples: bool = False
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


def load_plan() -> Plan:
    try:
        return _checked(Plan(**read_json(_file(), FORMAT)))
    except FileNotFoundError:
        return Plan()
    except (ValueError, TypeError) as error:
        raise TickercastError(
            f"{_file()} is damaged ({error}). Correct it, or delete it and choose again in the admin."
        ) from error


def save_plan(plan: Plan) -> None:
    with atomically(_file()) as draft:
        draft.write_text(json.dumps({"format": FORMAT, **asdict(plan)}, indent=2))


def site_folder(typed: str) -> Path:
    """Whoever hosts a folder serves all of it, so the home folder must lie elsewhere."""
    try:
        folder = Path(typed).expanduser()
        holds_home = home().resolve().is_relative_to(folder.resolve())
    except (RuntimeError, ValueError):
        raise TickercastError(f"{typed!r} is not a folder's path. Give one such as ~/site.") from None
    if holds_home:
        raise TickercastError(
            f"{folder} holds the home folder, with your prices and secrets. Publish to a folder of its own."
        )
    return folder


def _checked(plan: Plan) -> Plan:
    """People edit the file, and a slip should show now and not in the night."""
    for name, value in vars(plan).items():
        default = getattr(Plan, name)
        if default is None and value is not None:
            fits = isinstance(value, list) and all(isinstance(item, str) for item in value)
        else:
            fits = isinstance(value, type(default))
        if not fits:
            raise TypeError(f"{name} cannot be {json.dumps(value)}")
    plan.last_update_time(datetime.now(UTC))
    return plan


def _file() -> Path:
    return home() / "plan.json"
