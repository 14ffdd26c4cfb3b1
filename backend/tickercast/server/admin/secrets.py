"""The secrets behind signing in: admin/secrets.json, and the links that this process has printed."""

import hashlib
import time
from pathlib import Path
from secrets import token_urlsafe

import msgspec
from werkzeug.security import check_password_hash, generate_password_hash

from tickercast.server.jobs import admin_folder
from tickercast.support import stored
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, lock

FORMAT = 1
LINK_SECONDS = 3600

_links: dict[bytes, tuple[float, str]] = {}
"""By the digest of its token: when a link expires, and the name that sessions had when it was made."""


class Secrets(msgspec.Struct, omit_defaults=True):
    password: str = ""
    """Its hash."""
    cookie_key: str = ""
    sessions: str = ""
    """The name that valid sessions and links carry. A new one ends them all."""


def cookie_key() -> str:
    return _read().cookie_key or _save().cookie_key


def session_name() -> str:
    return _read().sessions or _save().sessions


def end_sessions() -> None:
    """Sign everyone out. Copies of a cookie and unused links stop working too."""
    _save(sessions="")


def has_password() -> bool:
    return bool(_read().password)


def new_password() -> str:
    password = token_urlsafe(15)
    _save(password=generate_password_hash(password), sessions="")
    return password


def is_password(typed: str) -> bool:
    return has_password() and check_password_hash(_read().password, typed.strip())


def new_link_token() -> str:
    """A token that signs one browser in, once, within the hour."""
    token = token_urlsafe(32)
    _links[_digest(token)] = time.time() + LINK_SECONDS, session_name()
    return token


def redeem(token: str) -> bool:
    expires, sessions = _links.pop(_digest(token), (0, ""))
    return time.time() < expires and sessions == session_name()


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def _read() -> Secrets:
    try:
        return stored.read(_file(), Secrets, FORMAT)
    except FileNotFoundError:
        return Secrets()
    except ValueError as error:
        raise TickercastError(f"{_file()} is damaged. Delete it, and a new password is made.") from error


def _save(**changes: str) -> Secrets:
    """Save these changes, with a new key or name in place of an empty one."""
    with lock(admin_folder() / ".secrets.lock"), atomically(_file()) as draft:
        saved = msgspec.structs.replace(_read(), **changes)
        saved.cookie_key = saved.cookie_key or token_urlsafe(32)
        saved.sessions = saved.sessions or token_urlsafe(32)
        draft.touch(mode=0o600)
        draft.write_bytes(stored.encode(saved, FORMAT))
    return saved


def _file() -> Path:
    return admin_folder() / "secrets.json"
