"""Choose the repairs to show beside a forecast. The twin of web/src/prices/notes.ts."""

import logging
from dataclasses import replace

from tickercast.prices.calendars import day_numbers, iso_date
from tickercast.prices.clean.bars import RULES
from tickercast.prices.messages import DATES_NAMED, message_for, some_of
from tickercast.prices.prices import Prices, Repair

log = logging.getLogger(__name__)

_OTHER_READING = {"split": "keep", "jump": "undo"}


def notes_on_prices(prices: Prices) -> list[Repair]:
    """List the doubtful repairs and those near the last price, with one note for each kind."""
    if not prices.repairs:
        return []
    recent = iso_date(day_numbers(prices.dates, RULES["recentRows"])[0])
    kinds: dict[tuple[str, bool], list[Repair]] = {}
    for repair in sorted(prices.repairs, key=lambda repair: repair.date, reverse=True):
        # A row with no date that can be read could be the last.
        if repair.doubtful or not repair.date or repair.date >= recent:
            kinds.setdefault((repair.kind, repair.doubtful), []).append(repair)
    return [_summed_up(*alike) for alike in kinds.values()]


def with_advice(repair: Repair) -> str:
    """The message and, where the site would show a switch, the option that does the same."""
    choice = repair.doubtful and _OTHER_READING.get(repair.kind)
    return f'{repair.message} For the other reading, add `splits="{choice}"`.' if choice else repair.message


def log_repairs(prices: Prices) -> None:
    """Log the notes as warnings, and the older repairs as information."""
    notes = notes_on_prices(prices)
    for note in notes:
        log.warning("%s: %s", prices.symbol, with_advice(note))
    noted = {note.kind for note in notes}
    for repair in prices.repairs:
        if repair.kind not in noted:
            log.info("%s: %s", prices.symbol, repair.message)


def _summed_up(latest: Repair, *earlier: Repair) -> Repair:
    if not earlier:
        return latest
    dates = [repair.date or "undated" for repair in earlier[:DATES_NAMED]]
    message = message_for("moreAlike", message=latest.message, dates=some_of(dates, len(earlier)))
    return replace(latest, message=message)
