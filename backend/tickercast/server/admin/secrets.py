"""admin/secrets.json: the password's hash, the key that signs cookies, and the name of valid sessions."""

import json
from pathlib import Path
from secrets import token_urlsafe

from filelock import FileLock
from werkzeug.security import check_password_hash, generate_password_hash

from tickercast.server.jobs import admin_folder
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, read_json

FORMAT = 1


def secret(name: str) -> str:
    """`cookie_key` or `sessions`, made when first asked for."""
    return _read().get(name) or _save(name, token_urlsafe(32), replace=False)


def end_sessions() -> None:
    """Even a copy of a cookie stops working."""
    _save("sessions", token_urlsafe(32))


def has_password() -> bool:
    return "password" in _read()


def new_password() -> str:
    password = token_urlsafe(15)
    end_sessions()
    _save("password", generate_password_hash(password))
    return password


def is_password(typed: str) -> bool:
    return has_password() and check_password_hash(_read()["password"], typed.strip())


def _read() -> dict[str, str]:
    try:
        return read_json(_file(), FORMAT)
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise TickercastError(f"{_file()} is damaged. Delete it, and a new password is made.") from error


def _save(name: str, value: str, *, replace: bool = True) -> str:
    with FileLock(admin_folder() / ".secrets.lock"), atomically(_file()) as draft:
        saved = _read() | {name: value} if replace else {name: value} | _read()
        draft.touch(mode=0o600)
        draft.write_text(json.dumps({"format": FORMAT, **saved}))
    return saved[name]


def _file() -> Path:
    return admin_folder() / "secrets.json"
