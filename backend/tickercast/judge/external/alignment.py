"""Align a table's forecasts of one symbol with the rows of its prices."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import MIN_ROWS
from tickercast.forecasts.quoted import dividend_drops
from tickercast.judge.external.forecast import ExternalForecast
from tickercast.judge.external.scales import ForecastNumbers, log_returns_of
from tickercast.judge.external.table import ForecastTable
from tickercast.prices.calendars import day_numbers, iso_date
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Bools, Floats, Ints
from tickercast.support.errors import TickercastError

ODDS_ROUNDING = 0.02
_SAME_PRICE = 1e-6
_HEAD_START = "Some start from a spot. They knew part of the first day's move, which the baselines did not."


@dataclass(frozen=True, eq=False)
class AlignedForecasts:
    """A predictor that can only repeat what its table said."""

    name: str
    levels: tuple[float, ...]
    origins: Ints
    horizons: Ints
    values: Floats
    """(rows, levels) as log returns, or a classifier's odds."""
    note: str
    left_out: Counter[str]
    """How many rows, by the reason."""
    cutoff: None = None

    def predict(self, prices: Prices, origins: Ints) -> ExternalForecast:
        horizons, columns = np.unique(self.horizons, return_inverse=True)
        wanted = np.isin(self.origins, origins)
        values = np.full((len(origins), len(horizons), self.values.shape[1]), np.nan)
        values[np.searchsorted(origins, self.origins[wanted]), columns[wanted]] = self.values[wanted]
        return ExternalForecast.of(self.name, prices, origins, tuple(horizons), self.levels, values)


def align(name: str, table: ForecastTable, rows: Ints, prices: Prices, lead: int | None) -> AlignedForecasts:
    """Align a table's forecasts with the rows of one symbol's prices.

    `lead` is the horizon of a table that doesn't show one. With None, all its rows are from one origin.
    """
    facts = {role: column[rows] for role, column in table.facts.items()}
    if lead is None:
        facts["origin"] = np.full(len(rows), facts["date"].min() - 1)
    origins, targets, is_traded = _rows_of(facts, day_numbers(prices.dates), lead or 1)
    faults = {
        "whose outcome is not known yet": targets >= len(prices),
        f"with under {MIN_ROWS} days of prices before them": origins < MIN_ROWS - 1,
        "for days with no price, such as weekends": ~is_traded,
        "for days that had already passed": targets <= origins,
    }
    kept, left_out = np.ones(len(rows), bool), Counter[str]()
    for reason, faulty in faults.items():
        left_out[reason], kept = int((kept & faulty).sum()), kept & ~faulty
    if not kept.any():
        dates = facts.get("date", facts.get("origin", origins))
        raise TickercastError(
            f"{name} has no forecast that the prices of {prices.symbol} can check. It runs from "
            f"{iso_date(dates.min())} to {iso_date(dates.max())}, and they can check trading days from "
            f"{prices.dates[min(MIN_ROWS, len(prices) - 1)].date()} to {prices.dates[-1].date()}."
        )

    keys = pd.DataFrame({"origin": origins, "target": targets, "made": facts.get("origin", origins)})
    order = _one_of_each(keys[kept], table.values[rows], name, prices)
    origins, targets, values, note = origins[order], targets[order], table.values[rows[order]], ""
    if table.levels:
        actual, close, spot, paid = (
            facts[role][order] if role in facts else None
            for role in ("actual", "origin_close", "spot", "dividends")
        )
        numbers = ForecastNumbers(name, prices, origins, targets, values, table.levels.index(0.5))
        values, note = log_returns_of(numbers, table.model, actual, close)
        if close is not None and spot is not None and paid is not None:  # As `forecast` writes them.
            values = values + dividend_drops(paid, np.where(spot > 0, spot, np.nan))
            note = _HEAD_START if (np.abs(spot / close - 1) > _SAME_PRICE).any() else note
    elif (values < 0).any() or (np.abs(values.sum(axis=1) - 1) > ODDS_ROUNDING).any():
        raise TickercastError(f"In {name}, p_down, p_flat and p_up must be shares that add up to 1.")
    known = ~np.isnan(values[:, 0])
    horizons = (targets - origins)[known]
    return AlignedForecasts(name, table.levels, origins[known], horizons, values[known], note, +left_out)


def _rows_of(facts: Mapping[str, Floats], days: Ints, lead: int) -> tuple[Ints, Ints, Bools]:
    """Each forecast's last known row, its target's row, and whether that day has a price."""
    ahead = np.minimum(facts["horizon"], len(days)).astype(int) if "horizon" in facts else lead
    made = np.searchsorted(days, facts["origin"], side="right") - 1 if "origin" in facts else None
    # Our own dates ahead come from a calendar, which an unforeseen holiday puts out. Others' horizons may
    # count calendar days.
    if made is not None and ("date" not in facts or facts.keys() >= {"horizon", "origin_close"}):
        return made, made + ahead, np.ones(len(made), bool)
    targets = np.searchsorted(days, facts["date"])
    return targets - ahead if made is None else made, targets, np.isin(facts["date"], days)


def _one_of_each(keys: pd.DataFrame, values: Floats, name: str, prices: Prices) -> Ints:
    """The rows in order. Cutoffs on a Saturday and a Sunday saw the same prices, and the first is kept."""
    keys = keys.sort_values(["origin", "target", "made"], kind="stable")
    order = keys.index.to_numpy()
    differs = (values[order[1:]] != values[order[:-1]]).any(axis=1) & keys.duplicated().to_numpy()[1:]
    if differs.any():
        day = prices.dates[keys["target"].iloc[int(differs.argmax())]].date()
        raise TickercastError(
            f"{name} has two different forecasts of {prices.symbol} for {day}. Keep one, or tell them apart "
            "in a column called origin, horizon, symbol or model."
        )
    first: Ints = order[~keys.duplicated(["origin", "target"]).to_numpy()]
    return first
