"""Work out what a table's numbers are: prices, quoted or adjusted, or their logs, or scaled, or returns.

A column of actual values settles it, since it must be the symbol's prices in the same form. Without one,
the forecasts must lie near the prices.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError

SPLIT = 0.2
"""In logs. A larger step between the quoted and the adjusted close is a split, and a smaller a dividend."""
SURE_SPLIT = 0.35
"""In logs: just under 3 for 2. No forecast moves so far overnight while the price stays."""
NEAR, NEAR_WITH_ACTUALS = np.log(1.6), np.log(5)
"""How far from the last price the typical forecast may lie, before it is taken for something else."""
SAME = 0.1
"""Actual values match if they differ by this share of a typical day's move, which allows for rounding."""
LEAST_PRICE = 0.01
"""As a share of the last. The low end of an interval may be under zero, which has no logarithm."""
FEWEST_TO_FIT = 8
"""Fewer actual values could fit a scale by chance."""
ADD_ACTUALS = "or add a column called actual, with the true values in the same form"

Reading = tuple[Floats, str]
"""(rows, levels) as adjusted log returns, and a note on how they were taken."""


@dataclass(frozen=True, eq=False)
class ForecastNumbers:
    """One model's forecasts of one symbol, each from the row `origins` to the row `targets`."""

    name: str
    prices: Prices
    origins: Ints
    targets: Ints
    values: Floats
    middle: int
    """The median's place among the levels."""

    @cached_property
    def closes(self) -> dict[str, Floats]:
        """Each way in which these prices may have been given to a model. Equal ones are listed once."""
        quoted, adjusted = (self.prices.bars[name].to_numpy() for name in ("close", "adj_close"))
        if np.allclose(quoted, adjusted, rtol=1e-9, atol=0):
            return {"": adjusted}
        steps = np.diff(np.log(adjusted / quoted))
        later_splits = np.append(np.cumsum((steps * (np.abs(steps) > SPLIT))[::-1])[::-1], 0)
        split = quoted / np.exp(later_splits)
        return {
            "adjusted closes": adjusted,
            "quoted closes": quoted,
            "closes adjusted for splits alone": split,
        }

    @cached_property
    def tolerance(self) -> float:
        moves = self.prices.log_closes[self.targets] - self.prices.log_closes[self.targets - 1]
        return max(SAME * float(np.abs(moves).mean()), 1e-6)

    @cached_property
    def nearest(self) -> Ints:
        """The rows of the nearest horizon, where even a poor forecast is close to the price."""
        horizons = self.targets - self.origins
        return np.flatnonzero(horizons == horizons.min())

    def against(self, closes: Floats, values: Floats) -> Floats:
        """Turn prices into log returns from these closes. Across a split, the nearer scale is taken."""
        old = closes[self.origins]
        split = np.log(closes) - self.prices.log_closes
        step = split[self.targets] - split[self.origins]
        said = _log(values[:, self.middle] / old)
        is_new = (np.abs(step) > SPLIT) & (np.abs(said - step) < np.abs(said))
        return _log(values / (old * np.exp(step * is_new))[:, None])

    def distance(self, log_returns: Floats) -> float:
        return float(np.median(np.abs(log_returns[self.nearest, self.middle])))


def log_returns_of(
    numbers: ForecastNumbers, header: str, actual: Floats | None, origin_close: Floats | None
) -> Reading:
    """Turn a table's numbers into log returns, with a note on how. Rows that can't be scored get NaN."""
    if origin_close is not None and (origin_close > 0).all():
        _require_own_prices(numbers, origin_close)
        return _log(numbers.values / origin_close[:, None]), ""
    with np.errstate(all="ignore"):
        if actual is not None and np.isfinite(actual).any():
            reading = next(_by_actuals(numbers, actual), None)
            if reading is None:
                raise _mismatch(numbers, actual)
            # They may be the closes, kept beside forecasts in another form.
            if numbers.distance(reading[0]) < NEAR_WITH_ACTUALS:
                return reading
        return _as_returns(numbers, header) if re.search("(?i)return", header) else _by_nearness(numbers)


def _log(ratios: Floats) -> Floats:
    logs: Floats = np.log(np.clip(ratios, LEAST_PRICE, 1 / LEAST_PRICE**2))
    return logs


def _typical(differences: Floats) -> float:
    """The size that most stay within, so that a few repaired closes don't decide."""
    sizes = np.nan_to_num(np.abs(differences), nan=np.inf)
    return float(np.quantile(sizes, 0.75, method="lower")) if len(sizes) else np.inf


def _taken_as(*words: str) -> str:
    return f"Its numbers are taken as {' '.join(filter(None, words))}." if any(words) else ""


_FORMS: dict[str, Callable[[Floats], Floats]] = {
    "": lambda values: values,
    "the logs of": np.exp,
    "the logs, plus one, of": np.expm1,
    "the base-10 logs of": lambda values: 10**values,
}
_RETURNS: dict[str, Callable[[Floats], Floats]] = {
    "log returns": lambda values: values,
    "returns": lambda values: _log(1 + values),
    "log returns in percent": lambda values: values / 100,
    "returns in percent": lambda values: _log(1 + values / 100),
}


def _by_actuals(numbers: ForecastNumbers, actual: Floats) -> Iterator[Reading]:
    """The readings under which the actual values are the symbol's, the plainest first."""
    known = np.isfinite(actual)
    actual, origins, targets = actual[known], numbers.origins[known], numbers.targets[known]
    misfits = {
        (form, kind): _typical(np.log(to_price(actual) / closes[targets]))
        for form, to_price in _FORMS.items()
        for kind, closes in numbers.closes.items()
    }
    form, kind = min(misfits, key=misfits.__getitem__)
    if misfits[form, kind] < numbers.tolerance:
        log_returns = numbers.against(numbers.closes[kind], _FORMS[form](numbers.values))
        yield log_returns, _taken_as(form, kind or (form and "prices"))

    log_closes, one_day = numbers.prices.log_closes, (numbers.targets - numbers.origins == 1)[:, None]
    for starts, usable, limit in (
        (origins, True, ""),
        (targets - 1, one_day, "of one day, scored a day ahead"),
    ):
        moves = log_closes[targets] - log_closes[starts]
        errors = {form: _typical(to_log(actual) - moves) for form, to_log in _RETURNS.items()}
        if errors[form := min(errors, key=errors.__getitem__)] < numbers.tolerance:
            yield np.where(usable, _RETURNS[form](numbers.values), np.nan), _taken_as(form, limit)

    rows, first = np.unique(targets, return_index=True)
    if len(rows) < FEWEST_TO_FIT or not np.ptp(actual):
        return
    for form in ("", "the logs of"):
        scales = np.log(_FORMS[form](actual[first])) - log_closes[rows]
        if _typical(np.diff(scales)) < numbers.tolerance:
            each_row = np.searchsorted((rows[1:] + rows[:-1]) / 2, np.arange(len(log_closes)))
            log_returns = numbers.against(np.exp(log_closes + scales[each_row]), _FORMS[form](numbers.values))
            yield log_returns, _taken_as(form, "prices on the scale of its actual values")
    for closes in numbers.closes.values():
        line = np.polynomial.Polynomial.fit(actual, closes[targets], 1)
        if _typical(np.log(line(actual) / closes[targets])) < numbers.tolerance:
            note = (
                "Its numbers are scaled prices, and were turned back by its actual values. A scaler fitted "
                "on all the rows has shown the model their highest and lowest price."
            )
            yield numbers.against(closes, np.asarray(line(numbers.values), float)), note


def _mismatch(numbers: ForecastNumbers, actual: Floats) -> TickercastError:
    known, symbol = np.isfinite(actual), numbers.prices.symbol
    for shift, whose, advice in (
        (1, "next", "If each date is the day that a forecast was made, call that column origin."),
        (-1, "previous", "Date each row by the day predicted."),
    ):
        rows = np.minimum(numbers.targets[known] + shift, len(numbers.prices) - 1)
        misfit = min(_typical(np.log(actual[known] / closes[rows])) for closes in numbers.closes.values())
        if misfit < numbers.tolerance:
            return TickercastError(
                f"The actual values in {numbers.name} are the {whose} trading day's closes of {symbol}. "
                + advice
            )
    return _other_prices(numbers, "actual values", actual[known][0], numbers.targets[known][0])


def _require_own_prices(numbers: ForecastNumbers, origin_close: Floats) -> None:
    """Refuse forecasts that were made from other prices.

    The same prices may have been adjusted again since, which changes their scale but not their moves.
    """
    rows, first = np.unique(numbers.origins, return_index=True)
    scales = np.log(origin_close[first] / numbers.prices.bars["close"].to_numpy()[rows])
    steps = np.abs(np.diff(scales)) / np.sqrt(np.diff(rows))
    if len(rows) >= FEWEST_TO_FIT and np.median(steps) > 2 * numbers.tolerance:
        raise _other_prices(numbers, "closes", origin_close[0], numbers.origins[0])


def _other_prices(numbers: ForecastNumbers, what: str, value: float, row: int) -> TickercastError:
    prices = numbers.prices
    return TickercastError(
        f"The {what} in {numbers.name} are not those of {prices.symbol}: on {prices.dates[row].date()} it "
        f"has {value:.6g}, and the close was {prices.bars['close'].iloc[row]:.6g}. Give the prices that "
        "the forecasts were made for, and check that each row has its own date."
    )


def _as_returns(numbers: ForecastNumbers, header: str) -> Reading:
    form = "log returns" if "log" in header.lower() else "returns"
    log_returns = _RETURNS[form](numbers.values)
    log_closes, nearest = numbers.prices.log_closes, numbers.nearest
    moves = log_closes[numbers.targets[nearest]] - log_closes[numbers.origins[nearest]]
    if re.search("(?i)%|pct|percent", header) or numbers.distance(log_returns) > 2 * np.abs(moves).mean():
        raise TickercastError(
            f"The returns in {numbers.name} look like percentages. Write 1% as 0.01, in a column called "
            f"predicted_return, {ADD_ACTUALS}."
        )
    return log_returns, _taken_as(form, "from the day that each forecast was made, with 0.01 for 1%")


def _by_nearness(numbers: ForecastNumbers) -> Reading:
    readings = {
        (form, kind): numbers.against(closes, _FORMS[form](numbers.values))
        for form in ("", "the logs of")
        for kind, closes in numbers.closes.items()
    }
    form, kind = min(readings, key=lambda key: numbers.distance(readings[key]))
    medians, given = readings[form, kind][numbers.nearest, numbers.middle], numbers.values[:, numbers.middle]
    # Near a price of 1, the exponential of any small number would pass.
    is_small = np.abs(given).max() < 1.5
    if not numbers.distance(readings[form, kind]) < NEAR or (form and is_small):
        raise _unknown_scale(numbers, given)
    _refuse_unlisted_split(numbers, medians)
    note = _taken_as(form, kind or (form and "prices"))
    bias = float(np.median(medians))
    if abs(bias) > max(3 * _typical(medians - bias), 2 * numbers.tolerance / SAME):
        note += (
            f" They lie {'above' if bias > 0 else 'below'} the prices throughout. If they were made from "
            "prices that were adjusted differently, add those in a column called actual."
        )
    return readings[form, kind], note.strip()


def _refuse_unlisted_split(numbers: ForecastNumbers, medians: Floats) -> None:
    origins, moves = numbers.origins[numbers.nearest], np.abs(np.diff(numbers.prices.log_closes))
    for place in np.flatnonzero((np.abs(np.diff(medians)) > SURE_SPLIT) & (np.diff(origins) <= 5)) + 1:
        before, after = np.median(medians[max(place - 5, 0) : place]), np.median(medians[place : place + 5])
        row = origins[place]
        if abs(after - before) > SURE_SPLIT and moves[max(row - 10, 0) : row + 1].max() < SURE_SPLIT / 2:
            raise TickercastError(
                f"The forecasts in {numbers.name} jump around {numbers.prices.dates[row].date()}, where the "
                f"prices of {numbers.prices.symbol} don't. That looks like a split that only the prices are "
                f"adjusted for. Give the prices that the model saw, {ADD_ACTUALS}."
            )


def _unknown_scale(numbers: ForecastNumbers, given: Floats) -> TickercastError:
    closes = numbers.prices.bars["close"].to_numpy()[numbers.targets]
    follows_prices = len(given) > 2 and np.corrcoef(given, closes)[0, 1] > 0.7
    if np.isin(given, (-1, 0, 1)).all():
        look, advice = "calls of up or down", "Give predicted prices"
    elif not follows_prices and (np.abs(given).max() < 0.2 or given.min() < 0 < given.max()):
        look, advice = "returns", "Call their column predicted_return, with 0.01 for 1%"
    elif given.min() > -0.5 and given.max() < 1.5:
        look, advice = "prices scaled to 0..1", "Turn them back into prices (inverse_transform)"
    elif given.min() < 0:
        look, advice = "standardised prices", "Turn them back into prices (inverse_transform)"
    else:
        look = "another symbol's prices, or prices in another currency or from the other side of a split"
        advice = "Give the prices that the model saw"
    return TickercastError(
        f"The forecasts in {numbers.name} run from {given.min():.4g} to {given.max():.4g}, and "
        f"{numbers.prices.symbol} from {closes.min():.4g} to {closes.max():.4g}, so they look like {look}. "
        f"{advice}, {ADD_ACTUALS}."
    )
