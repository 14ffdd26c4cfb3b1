"""Download a file, and turn each failure into one of the errors in `source.py`."""

from collections.abc import Iterator
from contextlib import contextmanager

import requests

from tickercast.sources.source import OutageError, check_online, check_status, no_network, untrusted

_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; tickercast)"}  # B3 refuses Python's own
_SECONDS_OF_SILENCE = 60


@contextmanager
def download(host: str, address: str) -> Iterator[requests.Response | None]:
    """Yield the reply, still to be read, or None if there is no such thing. `host` is for messages."""
    check_online(address)
    try:
        with requests.get(address, headers=_HEADERS, stream=True, timeout=_SECONDS_OF_SILENCE) as reply:
            check_status(host, reply.status_code)
            yield None if reply.status_code == 404 else reply
    except requests.exceptions.ChunkedEncodingError as error:
        raise OutageError(f"{host} cut off the transfer. Try again.") from error
    except requests.exceptions.SSLError as error:
        raise untrusted(host) from error
    except requests.RequestException as error:
        raise no_network(host) from error
