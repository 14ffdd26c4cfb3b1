"""Record forecasts as they are published. Nothing here fetches: prices and extra series are handed in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from tickercast.forecasts.contract import DEFAULT_HORIZON, MIN_ROWS
from tickercast.forecasts.last_bar import from_last_bar
from tickercast.judge.baselines import walk_volatility
from tickercast.judge.constants import RECORD_HORIZONS
from tickercast.judge.track_record import within_reach
from tickercast.ledger import scores, storage
from tickercast.ledger.attribution import entries_of, fingerprint_of
from tickercast.prices import store
from tickercast.prices.calendars import close_time, dates_ahead
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry import ANY_SYMBOL, Version
from tickercast.registry.predictors import open_version
from tickercast.support.errors import TickercastError


@dataclass
class Draft:
    """What the ledger will hold of one symbol, once its site is out."""

    symbol: str
    is_stored: bool
    record: list[storage.Standing] = field(default_factory=list)
    """The symbol's record so far, with the new entries counted."""
    entries: list[storage.RecordedForecast] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)
    """Why each forecast that should be among the entries is not."""
    is_passed_over: bool = False
    """Its prices are too old or too few for a forecast to count."""
    former_names: list[str] = field(default_factory=list)
    """Its standings under these give way to `record`."""


def draft(
    prices: Prices, versions: Sequence[Version], extras: Sequence[ExtraSeries], now: Callable[[], datetime]
) -> Draft:
    """Work out what these models say from the last bar. Nothing is written until `commit`."""
    new = Draft(prices.symbol, _is_stored(prices))
    if not new.is_stored:
        return new
    earlier, others = entries_of(prices)
    new.former_names = [name for name in store.entry(prices.symbol).former_names if not store.has(name)]
    origin = prices.dates[-1].date()
    # Each entry holds the walk's volatility, so the walk needs none of its own.
    standing = [*earlier, *(entry for entry in others if entry.security == prices.security.id)]
    recorded = {entry.family for entry in standing if entry.origin == origin} | {"walk"}
    new.is_passed_over = not _is_fresh(prices, now())
    for version in () if new.is_passed_over else versions:
        if version.family not in recorded and version.symbol in (ANY_SYMBOL, prices.symbol):
            try:
                new.entries.append(_entry(prices, version, extras, now()))
            except TickercastError as error:
                new.misses.append(
                    f"The forecast of {prices.symbol} by {version.family} was not recorded. {error}"
                )
    new.record = scores.standings(prices, earlier + new.entries)
    return new


def commit(drafts: Iterable[Draft]) -> None:
    """Write the drafts' entries and standings, all or none."""
    drafts = list(drafts)
    standings: dict[str, list[storage.Standing]] = {name: [] for one in drafts for name in one.former_names}
    standings |= {one.symbol: one.record for one in drafts if one.is_stored}
    storage.add((entry for one in drafts for entry in one.entries), standings)


def public_record(prices: Prices) -> list[storage.Standing]:
    return scores.standings(prices, entries_of(prices)[0]) if _is_stored(prices) else []


def _is_stored(prices: Prices) -> bool:
    """Whether these are a stored symbol's prices. A file that only shares its name is not followed."""
    found = store.entry_holding(prices)
    return found is not None and found.last == prices.dates[-1].date()


def _is_fresh(prices: Prices, now: datetime) -> bool:
    """Whether a forecast from the last bar still has days to come within the default horizon."""
    last_day = dates_ahead(prices, DEFAULT_HORIZON).dates[-1]
    return len(prices) >= MIN_ROWS and now < close_time(prices.security.exchange, last_day)


def _entry(
    prices: Prices, version: Version, extras: Sequence[ExtraSeries], now: datetime
) -> storage.RecordedForecast:
    forecast = from_last_bar(open_version(version, extras), prices)
    # The scored days are kept too, since the model's own clock is needed to read between its horizons.
    days = np.union1d(forecast.horizons, within_reach(RECORD_HORIZONS, forecast)).astype(int)
    outputs = forecast.quantiles_at(days) if forecast.has_ranges else forecast.odds(days)
    return storage.RecordedForecast(
        prices.symbol,
        version.family,
        prices.dates[-1].date(),
        version.number,
        now,
        float(walk_volatility(prices.log_closes, forecast.origins)[0]),
        outputs[0].astype(np.float32).astype(float),
        tuple(days.tolist()),
        forecast.has_ranges,
        prices.security.id,
        fingerprint_of(prices),
    )
