"""Long work for the admin, done in a process of its own. jobs.db is both its queue and its record."""

from pathlib import Path

from tickercast.support.home import home


def admin_folder() -> Path:
    """Jobs, uploads and secrets, for this user's eyes only."""
    folder = home() / "admin"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
