"""The columns that the cleaning steps pass along, and their list of repairs."""

from dataclasses import dataclass

import numpy as np

from tickercast.prices.calendars import iso_date
from tickercast.prices.messages import DATES_NAMED, count_rows, message_for, some_of
from tickercast.prices.prices import Repair
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats, Ints

RULES = load_spec("cleaning")


@dataclass
class Bars:
    days: Ints
    open: Floats
    high: Floats
    low: Floats
    close: Floats
    adj_close: Floats
    volume: Floats
    split: Floats

    def take(self, rows: Ints | Bools | slice) -> "Bars":
        return Bars(**{name: column[rows] for name, column in vars(self).items()})

    def without(self, rows: Ints) -> "Bars":
        return self.take(np.delete(np.arange(len(self.days)), rows)) if len(rows) else self


def log_returns(closes: Floats) -> Floats:
    """Each row's log move from the row before, and 0 for the first."""
    returns = np.zeros(len(closes))
    np.log(closes[1:] / closes[:-1], out=returns[1:])
    return returns


def add_repair(repairs: list[Repair], kind: str, when: Ints, **values: object) -> None:
    """Add one repair that names the days, latest first, on which this happened. With no days, add none."""
    if len(when):
        dates = [iso_date(day) for day in when[::-1][:DATES_NAMED]]
        message = message_for(kind, rows=count_rows(len(when)), dates=some_of(dates, len(when)), **values)
        repairs.append(Repair(kind, dates[0], message))
