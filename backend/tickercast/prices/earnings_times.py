"""Read a time of day in any zone, and place it before or after an exchange's close."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from tickercast.prices.calendars import CALENDARS, close_time
from tickercast.prices.earnings import EarningsDate, EarningsTime
from tickercast.support.errors import TickercastError

USUAL_CLOSE = time(16)
"""For an exchange that is not known."""
YAHOO_AFTER_CLOSE = time(20)
"""Yahoo may write "after the close" as this time in UTC all year, though in winter New York is still open."""

_CLOCK = re.compile(
    r"(?i)(?:^|(?<=\d)T|,?\s(?:at\s)?)(?P<hour>[01]?\d|2[0-3])"
    r"(?::(?P<minute>[0-5]\d)(?::\d\d(?:\.\d+)?)?|(?=\s?[ap]\.?m))"
    r"\s?(?:(?P<half>[ap])\.?m\b\.?)?\s?\(?(?P<zone>[\w/:+-]{0,40})(?:\stime)?\)?$"
)
_OFFSET = re.compile(r"(?:UTC|GMT|Z)?(?:([+-])([01]?\d):?(\d\d)?)?")
_WORDS: dict[EarningsTime, re.Pattern[str]] = {
    "before": re.compile(r"(time)?(before|pre|during).*|bmo|dmh|am"),
    "after": re.compile(r"(time)?(after|post).*|amc|pm"),
    "unknown": re.compile(r"|unknown|(time)?notsupplied|tns|tas|tb[ad]|na[nt]?|none|null"),
}
_US_ZONES = ("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles")


@dataclass(frozen=True)
class TimeOfDay:
    """A time of day and its zone, as written. With no zone, it is the exchange's own time."""

    time: time
    zone: str = ""

    def on(self, day: date, exchange: str) -> EarningsDate:
        local = CALENDARS[exchange]["zone"] if exchange in CALENDARS else "UTC"
        zone = _time_zone(self.zone, local) if self.zone else None
        return earnings_at(datetime.combine(day, self.time, zone), exchange)


def split_clock(text: str) -> tuple[str, TimeOfDay | None]:
    """Separate a text such as `2025-04-30 4:30 PM ET` into what comes before its time, and that time."""
    if not (found := _CLOCK.search(text)):
        return text, None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].lower() == "p")
    return text[: found.start()], TimeOfDay(time(hour, int(found["minute"] or 0)), found["zone"])


def read_time(text: str) -> TimeOfDay | EarningsTime | None:
    """Read a clock time, or words such as `AMC` and `pre-market`. None if it is neither."""
    rest, clock = split_clock(text.strip())
    letters = re.sub(r"[\W_]", "", rest.lower())
    if clock and not letters:
        return clock
    return next((name for name, words in _WORDS.items() if words.fullmatch(letters)), None)


def earnings_at(moment: datetime, exchange: str) -> EarningsDate:
    """Turn a moment into the exchange's own day, before or after its close.

    Midnight is how vendors write a date whose time they don't know.
    """
    is_known = exchange in CALENDARS and not exchange.startswith("24/")
    if is_known and moment.tzinfo and moment.time() != time():
        moment = moment.astimezone(ZoneInfo(CALENDARS[exchange]["zone"]))
    day = moment.date().isoformat()
    if moment.time() == time():
        return EarningsDate(day, day)
    if not is_known:
        return EarningsDate(day, day, "after" if moment.time() >= USUAL_CLOSE else "before")
    close = close_time(exchange, moment.date()).astimezone(ZoneInfo(CALENDARS[exchange]["zone"]))
    if moment.tzinfo and moment.astimezone(UTC).time() == YAHOO_AFTER_CLOSE:
        close -= timedelta(hours=1)
    return EarningsDate(day, day, "after" if moment.time() >= close.time() else "before")


@cache
def _time_zone(name: str, local: str) -> tzinfo:
    """Find the zone of an offset, an abbreviation or a name. CST and IST are `local` if they fit."""
    if offset := _OFFSET.fullmatch(name.upper()):
        sign, hours, minutes = offset.groups("0")
        return timezone(timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1))
    for zone in map(ZoneInfo, [local, *_US_ZONES, *(hours["zone"] for hours in CALENDARS.values())]):
        winter, summer = (str(zone.tzname(datetime(2025, month, 1))) for month in (1, 7))
        if name.upper() in (winter, summer, winter.replace("ST", "T")):
            return zone
    if full_names := {name, f"US/{name}"} & available_timezones():
        return ZoneInfo(min(full_names))
    raise TickercastError(f"{name!r} is not a known time zone. Write an earnings time like 16:30-04:00.")
