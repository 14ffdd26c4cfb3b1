"""How well and how fast a chain is valued: `python benchmarks/chains.py CBOE_FILE`.

Implied volatilities are set beside those in Cboe's own file of SPY's options, and beside the ones at which
QuantLib prices made-up chains of American options a year out.
"""

import contextlib
import csv
import logging
import sys
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import tickercast
from quantlib_premiums import option_of, process_of, quantlib_premium
from tickercast.prices.calendars import iso_date
from tickercast.prices.prices import Prices
from tickercast.prices.read.chains import read_chains
from tickercast.support.arrays import Floats
from verdicts import ROWS, Payer, payer_from

DAYS, STRIKES = 364, range(60, 150, 5)
LEAST_BID, HALF_SPREAD = 0.1, 0.02
FORMS = ("an even yield", "escrowed dividends", "dividends off the whole price")


def random_walk(random: np.random.Generator) -> Floats:
    closes: Floats = np.exp(random.normal(0, 0.008, ROWS).cumsum())
    return closes


def errors_of(rows: pd.DataFrame, theirs: Any) -> Floats:
    """Points of volatility between ours and theirs, for contracts that are out of the money and bid for."""
    is_out = (rows["strike"] > rows["spot"]) == (rows["kind"] == "call")
    errors = 100 * (rows["implied_volatility"] - theirs).abs().fillna(1)
    return np.array(errors[is_out & (rows["bid"] >= LEAST_BID)], float)


def quantlib_chain(payer: Payer, form: str, rate: float, volatility: float) -> pd.DataFrame:
    paid: dict[str, Any] = {"dividends": payer.dividends, "escrowed": form == FORMS[1]}
    paid = {"dividend_yield": payer.dividend_yield} if form == FORMS[0] else paid
    contracts = [(kind, strike) for kind in ("call", "put") for strike in STRIKES]
    premiums = np.array([quantlib_premium(*one, DAYS, volatility, rate=rate, **paid) for one in contracts])
    chain = pd.DataFrame(contracts, columns=["kind", "strike"])
    expiry = payer.origin + timedelta(DAYS)
    return chain.assign(expiry=expiry, bid=premiums - HALF_SPREAD, ask=premiums + HALF_SPREAD)


def quantlib_errors(count: int, seed: int = 0) -> Iterator[tuple[str, float, Floats]]:
    """Value so many chains in each form, and yield the form, the yield and the errors. The rate is given."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        payer = payer_from(random_walk(random), random)
        rate, volatility = random.uniform(0, 0.06), random.uniform(0.15, 0.45)
        closes = tickercast.load(payer.prices.bars[["close"]], currency="USD")
        for form in FORMS:
            chain = quantlib_chain(payer, form, rate, volatility)
            for prices, known in ((payer.prices, "known"), (closes, "unknown")):
                rows = tickercast.options(prices, chain, interest=rate, model="walk").to_frame()
                yield f"{form}, {known} from the prices", payer.dividend_yield, errors_of(rows, volatility)


def prices_for(file: Path) -> Prices:
    """A random walk that ends on the chain's day, at its price. Implied volatilities need no more."""
    (chain,), closes = read_chains(file), random_walk(np.random.default_rng(0))
    dates = pd.bdate_range(end=iso_date(chain.day or 0), periods=ROWS, name="date")
    frame = pd.DataFrame({"close": closes * (chain.spot or 0) / closes[-1]}, dates)
    return tickercast.load(frame, symbol=chain.symbol, currency="USD")


def cboe_errors(file: Path, rows: pd.DataFrame) -> dict[int, Floats]:
    """The errors against Cboe's own column, by the days to expiry."""
    _, _, _, header, *lines = csv.reader(file.read_text("utf-8").splitlines())
    calls, puts = (at for at, name in enumerate(header) if name == "IV")
    theirs = {
        (pd.Timestamp(line[0]), float(line[header.index("Strike")]), kind): float(line[column])
        for line in lines
        for kind, column in (("call", calls), ("put", puts))
    }
    rows = rows.assign(theirs=[theirs[tuple(key)] for key in rows[["expiry", "strike", "kind"]].to_numpy()])
    days = (rows["expiry"] - rows["origin"]).dt.days
    return {int(str(day)): errors_of(own, own["theirs"]) for day, own in rows.groupby(days)}


def quantlib_loop(rows: pd.DataFrame) -> None:
    """Find only the implied volatilities, with QuantLib's own search for an American option's."""
    process = process_of(rows["spot"].iloc[0], 0.04, 0.0, 0.2)
    days = (rows["expiry"] - rows["origin"]).dt.days
    for kind, strike, day, premium in zip(rows["kind"], rows["strike"], days, rows["premium"], strict=True):
        if premium > 0:
            with contextlib.suppress(RuntimeError):  # No volatility gives the premium.
                option_of(kind, strike, day).impliedVolatility(premium, process)


def describe(errors: Floats) -> str:
    return f"{np.mean(errors <= 0.5):.1%} of {len(errors):,} within 0.5 points, {errors.max():.2f} at most"


def main(cboe_file: Path) -> None:
    logging.disable(logging.WARNING)
    prices = prices_for(cboe_file)
    rows = tickercast.options(prices, cboe_file).to_frame()
    for days, errors in cboe_errors(cboe_file, rows).items():
        print(f"Cboe, {days} days out: {describe(errors)}")
    start = time.process_time()
    tickercast.options(prices, cboe_file).to_frame()
    middle = time.process_time()
    quantlib_loop(rows)
    ours, theirs = middle - start, time.process_time() - middle
    print(f"{len(rows):,} contracts take {ours:.2f} s of CPU, and a loop over QuantLib {theirs:.1f} s")
    trials = list(quantlib_errors(30))
    for form in dict.fromkeys(name for name, _, _ in trials):
        for most in (0.03, 0.08):
            errors = np.concatenate([own for name, paid, own in trials if name == form and paid <= most])
            print(f"QuantLib, {form}, yields to {most:.0%}: {describe(errors)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
