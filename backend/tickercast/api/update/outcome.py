"""What an update has done so far, and what has failed."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tickercast import registry
from tickercast.api.publish import Published
from tickercast.support.errors import TickercastError

log = logging.getLogger(__name__)


@dataclass
class Update:
    refreshed: list[str] = field(default_factory=list)
    continued: list[registry.Version] = field(default_factory=list)
    promoted: list[registry.Version] = field(default_factory=list)
    site: Published | None = None
    failures: list[str] = field(default_factory=list)
    """None of these stopped the rest."""
    warnings: list[str] = field(default_factory=list)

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
        except TickercastError as error:
            self.failures.append(f"{subject}: {error}")
        except OSError as error:
            place = f" ({error.filename})" if error.filename else ""
            self.failures.append(f"{subject}: {error.strerror or error}{place}.")
        except Exception as error:  # Such as TensorFlow out of memory. The site still needs its prices.
            log.exception("%s stopped on an unexpected error.", subject)
            self.failures.append(
                f"{subject}: something unexpected went wrong ({str(error) or 'see the log'})."
            )
