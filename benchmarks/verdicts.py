"""How often an option's verdict is right: `python benchmarks/verdicts.py PANEL_FILE [STOCKS]`.

Each stock's adjusted closes are given quarterly dividends of 0 to 8% a year, and are redated so that the
origin is near the built-in rate's date or far from it. QuantLib prices American options on it at a rate of 0
to 6%, with the dividends on their true days or as an even yield, and `odds` judges them by default.
"""

import logging
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import tickercast
from quantlib_premiums import quantlib_premium
from tickercast.prices.prices import Prices
from tickercast.prices.read import read_file
from tickercast.support.arrays import Floats

ORIGINS = (date(2024, 3, 8), date(2026, 12, 18))
WITHIN_A_MONTH, LONGER = (7, 14, 28), (91, 182, 364)
ROWS, QUARTER = 750, 91
LEAST_TIME_VALUE = 0.005
"""Half a cent, with the share at 100. A premium with less says nothing of volatility."""


@dataclass(frozen=True)
class Payer:
    """A stock at 100, and the truth about its dividends."""

    prices: Prices
    origin: date
    dividend_yield: float
    dividends: list[tuple[int, float]]


def payer_from(adjusted: Floats, random: np.random.Generator) -> Payer:
    origin, dividend_yield = ORIGINS[random.integers(2)], random.uniform(0, 0.08)
    dates = pd.bdate_range(end=origin, periods=len(adjusted), name="date")
    next_day = (pd.Timestamp(origin) + pd.offsets.BDay(random.integers(1, 65))).date()
    days = range((next_day - origin).days - 20 * QUARTER, 365, QUARTER)
    amount, adjusted = 25 * dividend_yield, 100 * adjusted / adjusted[-1]
    # Back from today, each dividend puts the earlier closes that much higher.
    close = adjusted.copy()
    for day in reversed(days):
        if 0 < (row := dates.searchsorted(pd.Timestamp(origin + timedelta(day)))) < len(dates):
            close[:row] *= 1 + amount / close[row]
    prices = tickercast.load(pd.DataFrame({"close": close, "adj_close": adjusted}, dates), currency="USD")
    return Payer(prices, origin, dividend_yield, [(day, amount) for day in days if day > 0])


@dataclass(frozen=True)
class Contract:
    payer: Payer
    model: str
    kind: str
    days: int
    rate: float
    strike: float = 100.0

    def ask(self, **more: Any) -> dict[str, Any]:
        until = self.payer.origin + timedelta(self.days)
        answers = tickercast.odds(
            self.payer.prices, self.strike, until=until, model=self.model, kind=self.kind, **more
        )
        return next(iter(answers.values()))[0]

    def premium(self, volatility: float, on_days: bool) -> float:
        paid: dict[str, Any] = (
            {"dividends": self.payer.dividends} if on_days else {"dividend_yield": self.payer.dividend_yield}
        )
        return quantlib_premium(self.kind, self.strike, self.days, volatility, rate=self.rate, **paid)


def trials(payer: Payer, model: str, random: np.random.Generator) -> Iterator[tuple[str, float]]:
    """Judge three options on one stock, and yield each thing that was checked with its outcome."""

    def contract(expiries: tuple[int, ...], least: float, most: float) -> tuple[Contract, float]:
        """A contract that is between so many deviations out of the money, and our volatility for it."""
        kind, days = str(random.choice(["call", "put"])), int(random.choice(expiries))
        at_the_money = Contract(payer, model, kind, days, random.uniform(0, 0.06))
        distance = random.uniform(least, most) * at_the_money.ask(iv="20%")["expected_move"]
        made = replace(at_the_money, strike=100 * np.exp(distance if kind == "call" else -distance))
        return made, made.ask(iv="20%", interest=made.rate)["fair_volatility"]

    short, other, near = (
        contract(WITHIN_A_MONTH, 0, 1.5),
        contract(WITHIN_A_MONTH + LONGER, -1.5, 1.5),
        contract(WITHIN_A_MONTH, -0.3, 0.3),
    )
    for on_days, form in ((True, "dividends on their days"), (False, "an even yield")):
        verdicts = [one.ask(premium=one.premium(ours, on_days))["verdict"] for one, ours in (short, other)]
        yield from (
            (f"fair options called wrong, {form}", verdict not in ("fair", "")) for verdict in verdicts
        )
        yield f"fair options within a month and out of the money with a verdict, {form}", verdicts[0] != ""
        for times, right, opposite in (
            (1.25, "overpriced", "underpriced"),
            (0.75, "underpriced", "overpriced"),
        ):
            verdict = near[0].ask(premium=near[0].premium(times * near[1], on_days))["verdict"]
            yield f"mispriced options with the right verdict, {form}", verdict == right
            yield f"mispriced options with the opposite verdict, {form}", verdict == opposite
    for one, ours in (short, other):
        premium, exercised = one.premium(ours, False), (100 - one.strike) * (1 if one.kind == "call" else -1)
        if premium > max(exercised, 0) + LEAST_TIME_VALUE:
            found = one.ask(premium=premium, interest=one.rate, dividend_yield=payer.dividend_yield)
            yield "points of error in the implied volatility", 100 * abs(found["implied_volatility"] - ours)


def measure(histories: Iterable[Floats], model: str, seed: int = 0) -> dict[str, list[float]]:
    random, outcomes = np.random.default_rng(seed), defaultdict(list)
    for adjusted in histories:
        for check, outcome in trials(payer_from(adjusted, random), model, random):
            outcomes[check].append(outcome)
    return outcomes


def main(panel_file: Path, count: int) -> None:
    logging.disable(logging.WARNING)  # The repairs to the prices would be told for every option.
    panel = read_file(panel_file)
    closes = (
        panel.raw(symbol).rows["close"].dropna().to_numpy(float)[-ROWS:] for symbol in list(panel)[:count]
    )
    for check, outcomes in sorted(measure(closes, "pretrained").items()):
        if check.startswith("points"):
            print(f"{check}: {max(outcomes):.3f} at most, of {len(outcomes):,}")
        else:
            print(f"{check}: {np.mean(outcomes):.1%} of {len(outcomes):,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 600)
