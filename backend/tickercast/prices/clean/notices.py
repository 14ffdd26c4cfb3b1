"""Note gaps, halts and unfinished days. Nothing is changed, since a filled-in price would be made up."""

import math

import numpy as np

from tickercast.prices.calendars import iso_date
from tickercast.prices.clean.bars import RULES, Bars, add_repair
from tickercast.prices.clean.usual import JUMP, USUAL, against_usual, range_against_usual
from tickercast.prices.messages import message_for
from tickercast.prices.prices import Repair
from tickercast.support.arrays import places_of


def notice_gaps(bars: Bars, repairs: list[Repair]) -> None:
    steps = bars.days[1:] - bars.days[:-1]
    if (longest := steps.max(initial=0)) > RULES["gapDays"]:
        add_repair(repairs, "gap", bars.days[1:][steps > RULES["gapDays"]], days=longest)


def notice_standstills(bars: Bars, repairs: list[Repair]) -> None:
    """Note the runs of equal closes, and doubt one that lasts to the end."""
    starts = places_of(np.concatenate([[True], bars.close[1:] != bars.close[:-1]]))
    lengths, since = starts[1:] - starts[:-1], starts[-1]
    if (longest := lengths.max(initial=0)) >= RULES["staleRows"]:
        add_repair(repairs, "stale", bars.days[starts[1:][lengths >= RULES["staleRows"]] - 1], days=longest)
    idle = bars.volume[-1] == 0 and bars.volume[since] > 0 and not bars.high[-1] > bars.low[-1]
    if len(bars.days) - since >= RULES["idleRows" if idle else "staleRows"]:
        message = message_for("halted", date=iso_date(bars.days[since]))
        repairs.append(Repair("halted", iso_date(bars.days[-1]), message, doubtful=True))


def notice_part_day(bars: Bars, repairs: list[Repair]) -> None:
    """Doubt a last bar that traded far less, in a narrower range, than the days before it."""
    limits, last = RULES["partDay"], len(bars.days) - 1
    start, volume = max(0, last - USUAL["rows"]), against_usual(bars.volume, last)
    rescaled = math.log(bars.adj_close[start] / bars.close[start] * bars.close[last] / bars.adj_close[last])
    # A thinly traded stock has many such days, and a reverse split shrinks the volume.
    as_quiet = np.count_nonzero(bars.volume[start:last] <= bars.volume[last])
    if not volume < math.log(limits["volume"]) or as_quiet > limits["asQuiet"] or rescaled > JUMP:
        return
    wide = range_against_usual(bars, last) > math.log(limits["range"])
    if not wide or volume < math.log(limits["volumeAlone"]):
        add_repair(repairs, "partDay", bars.days[-1:], share=math.floor(100 * math.exp(volume) + 0.5))
