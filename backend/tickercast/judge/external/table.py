"""Read each model's forecasts from a table, on the scale in which they were written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.special import ndtri

from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.forecast import ODDS_COLUMNS
from tickercast.judge.external.cells import Grid, lacks_dates
from tickercast.judge.external.columns import (
    PROPHET_BAND,
    SAMPLE,
    Columns,
    Parts,
    band_levels,
    forecast_columns,
    is_named_after_its_series,
)
from tickercast.prices.messages import some_of
from tickercast.prices.options import ReadOptions
from tickercast.prices.read.numbers import distinct_texts, matches
from tickercast.prices.read.tickers import rows_by_symbol
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError
from tickercast.support.plurals import plural

MOST_MODELS = 50
"""More columns than this are a table of something else, such as one column for each symbol."""
_NUMBERS = ("horizon", "actual", "origin_close", "spot", "dividends")


@dataclass(frozen=True, eq=False)
class ForecastTable:
    """One model's rows."""

    model: str
    """What the table calls it, which may be nothing."""
    levels: tuple[float, ...]
    """Rising, with the median among them. A point forecast has just that, and a classifier has none."""
    values: Floats
    """(rows, levels), or a classifier's (rows, 3)."""
    facts: Mapping[str, Floats]
    """Those that the table has of `date` and `origin` (as days), and of the `_NUMBERS`."""
    symbols: Mapping[str, Ints]
    """The rows of each, in capitals. A table that names none has the one symbol ""."""
    notes: tuple[str, ...]


def models_in(grid: Grid, options: ReadOptions) -> list[ForecastTable]:
    roles = grid.roles
    if "horizon" in roles and not grid.has_numbers(roles["horizon"]):  # Prophet's is like "3 days"
        del roles["horizon"]
    facts = grid.days(options.day_first)
    if not facts:
        raise lacks_dates(grid.name)
    if "symbol" not in roles and (place := _id_of_series(grid, roles)) is not None:
        roles["symbol"] = place
    others = [place for place in range(len(grid.headers)) if place not in roles.values()]
    numeric = [place for place in others if grid.has_numbers(place)]
    columns = forecast_columns(grid.headers, numeric)
    if is_named_after_its_series(grid.headers, roles, numeric):
        columns = Columns({"": {"point": roles.pop("actual")}}, [])
    if not 0 < len(columns.models) <= MOST_MODELS:
        raise TickercastError(
            f"{grid.name} needs a column of forecasts of the close: numbers, under prediction or a model's "
            f"name (at most {MOST_MODELS}). Its columns are {some_of(grid.headers[:12], len(grid.headers))}."
        )

    dated = ~np.isnan(list(facts.values())).any(axis=0)
    given = {role: roles[role] for role in _NUMBERS if role in roles}
    said = [place for parts in columns.models.values() for place in parts.values()]
    numbers = grid.numbers([*said, *given.values()], dated, options)
    has_forecast = np.isfinite([numbers[place] for place in said]).any(axis=0)
    under_table = dated.any() & (dated[::-1].cumsum()[::-1] == 0)
    for role, days in facts.items():
        is_total = under_table & ~matches(grid.columns[roles[role]].cast("string").fill_null(""), "[0-9]")
        grid.refuse_any(has_forecast & np.isnan(days) & ~is_total, roles[role], "a date such as 2024-01-31")
    facts |= {role: numbers[place] for role, place in given.items()}
    if "horizon" in facts:
        is_whole = (facts["horizon"] >= 1) & (facts["horizon"] % 1 == 0)
        grid.refuse_any(
            has_forecast & dated & ~is_whole, roles["horizon"], "a whole number of trading days, from 1"
        )

    unused = some_of(columns.unused[:6], len(columns.unused))
    labels = {"symbol": grid.columns[roles["symbol"]]} if "symbol" in roles else {}
    found = []
    for model, parts in columns.models.items():
        levels, values, notes = _quantiles_of(model, parts, numbers, grid.name)
        notes += [f"These columns are not taken for forecasts: {unused}."] if unused else []
        filled = np.isfinite(values) & dated[:, None]
        if partial := int((filled.any(axis=1) & ~filled.all(axis=1)).sum()):
            notes.append(f"Left out for an empty cell: {plural(partial, 'row')}.")
        for label, rows in _rows_by_model(grid, np.flatnonzero(filled.all(axis=1))):
            symbols = {symbol.upper(): own for symbol, own in rows_by_symbol(labels, rows, "")}
            called = f"{label} {model}" if label and len(columns.models) > 1 else label or model
            own_notes = (*notes, *_if_constant(levels, values, symbols))
            found.append(ForecastTable(called, levels, values, facts, symbols, own_notes))
    if not found:
        raise TickercastError(f"{grid.name} has no row with a whole forecast. Fill in its empty cells.")
    return found


def _id_of_series(grid: Grid, roles: Mapping[str, int]) -> int | None:
    """The place of a column called `id` that names each row's series, and does not just number the rows."""
    place = next((place for place, header in enumerate(grid.headers) if header.lower() == "id"), None)
    if place is None:
        return None
    keys = {
        role: grid.columns[roles[role]] for role in ("date", "origin", "horizon", "model") if role in roles
    }
    is_needed = pa.table(keys).to_pandas().duplicated().any()
    names = len(grid.columns[place].unique())
    if grid.has_numbers(place):
        return place if is_needed and names < len(grid.columns[place]) else None
    return place if is_needed or names == 1 else None


def _if_constant(levels: tuple[float, ...], values: Floats, symbols: Mapping[str, Ints]) -> Iterator[str]:
    medians = [values[rows, levels.index(0.5)] for rows in symbols.values()] if levels else []
    if medians and all(len(own) > 1 and not np.ptp(own) for own in medians):
        value = "one value for each symbol" if medians[1:] else f"{medians[0][0]:.6g}"
        yield f"{'Its median' if levels[1:] else 'It'} is a constant: {value}, whatever the day."


def _rows_by_model(grid: Grid, rows: Ints) -> Iterator[tuple[str, Ints]]:
    """A long table names each row's model in a column."""
    names, codes = [""], np.zeros(len(rows), int)
    if "model" in grid.roles:
        texts, codes = distinct_texts(grid.columns[grid.roles["model"]].take(rows))
        names = texts.to_pylist()
    if len(names) > MOST_MODELS:
        raise TickercastError(f"{grid.name} names {len(names):,} models. Keep at most {MOST_MODELS}.")
    return ((name.strip(), rows[codes == code]) for code, name in enumerate(names) if len(rows))


def _quantiles_of_samples(samples: Floats) -> dict[float, Floats]:
    """(samples, rows) -> the quantiles at the levels that so many samples reach.

    A new draw falls under the kth of n samples k times in n + 1, so Weibull's method keeps the coverage true.
    """
    levels = LEVELS[np.minimum(LEVELS, 1 - LEVELS) * (len(samples) + 1) > 1 - 1e-9]
    return dict(zip(levels.tolist(), np.quantile(samples, levels, axis=0, method="weibull"), strict=True))


def _quantiles_of(
    model: str, parts: Parts, numbers: Mapping[int, Floats], name: str
) -> tuple[tuple[float, ...], Floats, list[str]]:
    """One model's levels, its values at them, and what had to be assumed."""
    said = {level: numbers[at] for level, at in parts.items() if isinstance(level, float) and 0 < level < 1}
    notes = []
    if samples := [numbers[at] for part, at in parts.items() if str(part).startswith(SAMPLE)]:
        said = _quantiles_of_samples(np.array(samples)) | said
        notes.append(f"Its quantiles are those of its {plural(len(samples), 'sample')}.")
    if "point" in parts:
        said.setdefault(0.5, numbers[parts["point"]])
    if not said and parts.keys() >= set(ODDS_COLUMNS):
        return (), np.column_stack([numbers[parts[side]] for side in ODDS_COLUMNS]), []
    if model == "yhat" and parts.keys() >= {"lower", "upper"}:
        low, high = band_levels(PROPHET_BAND)
        said |= {low: numbers[parts["lower"]], high: numbers[parts["upper"]]}
        notes.append(
            f"The interval is taken as {PROPHET_BAND}%, Prophet's default. For another width, name its "
            "columns like yhat_lower_95 and yhat_upper_95."
        )
    elif parts.keys() & {"lower", "upper"}:
        notes.append(
            "An interval that states no level is not scored. Name its columns like lower_95 and upper_95."
        )
    if 0.5 not in said:
        below, above = [level for level in said if level < 0.5], [level for level in said if level > 0.5]
        if not (below and above):
            raise TickercastError(
                f"{name} needs a prediction, a median, or both ends of an interval with its level, as in "
                "lower_95 and upper_95."
            )
        low, high = max(below), min(above)
        said[0.5] = said[low] + (said[high] - said[low]) * ndtri(low) / (ndtri(low) - ndtri(high))
        notes.append("It gives no median, so the middle of its interval stands in.")
    levels = tuple(sorted(said))
    return levels, np.column_stack([said[level] for level in levels]), notes
