"""Work out what each header in a table of forecasts means."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from tickercast.forecasts.forecast import ODDS_COLUMNS
from tickercast.prices.read.vocabulary import TERMS, key_of

Parts = dict[float | str, int]
"""One model's columns, by quantile level, or as `point`, `lower`, `upper`, a sample or an odds column."""

_Edge = tuple[str, bool, float | None]
"""An interval's end: its model, whether it is the upper one, and the share that its header states."""

PROPHET_BAND = 80
"""Its default `interval_width`. Its tables don't say which was used."""

SAMPLE = "sample"
"""How the name of a part starts if it is one simulated path."""

_ROLES = {
    "origin": r"(forecast)?(origin|cutoff|asof|made|madeon)(date)?",
    "date": r"ds|target(date|day)",
    "dated": r"(forecast|prediction|predicted)(date|day)",
    "horizon": r"horizon|h|steps?|daysahead",
    "symbol": r"uniqueid|itemid",
    "model": r"model|modelname",
    "origin_close": r"originclose",
    "spot": r"spot",
    "dividends": r"dividends",
    "actual": r"y|ytest|target|real.*|.*(actual|true|truth|observed).*",
}
_PRICE_ROLES = {"date": "date", "symbol": "symbol", "close": "actual", "adj_close": "actual"}
_FORECAST = re.compile(r"(?i)pred|forecast|yhat|y_hat|^(mean|fitted|estimate)$|^$")
_SAID, _OTHER_PRICE = r"(pred(icted|iction)?|forecast(ed)?)s?", r"(open|high|low|volume)(price)?"
_NOT_OF_CLOSES = re.compile(f"{_SAID}{_OTHER_PRICE}|{_OTHER_PRICE}({_SAID})?")
_BOOKKEEPING = re.compile(
    r"(?i)|unnamed.*|index|level_0|id|row|fold|window|.*(error|residual|diff).*"
    r"|.*-(loc|scale|df)(-\d+)?|.*-(mu|std|weight)-\d+"  # neuralforecast's parameters of a distribution
)
_MODEL, _NUMBER = r"(?i)(?:(?P<model>.*?)[-_ .])?", r"(?P<number>\d*[.,]?\d+)"
_EDGE = re.compile(rf"{_MODEL}(?P<side>lo|lower|hi|upper)(?:[-_ ]?(?:bound|ci))?(?:[-_ .]?{_NUMBER}%?)?")
_QUANTILE = re.compile(rf"{_MODEL}(?:(?:ql?|p|quantile)[-_ ]?{_NUMBER}%?|median)")
_SAMPLE = re.compile(r"(?P<model>.+)_s(?P<number>\d+)")
_BARE_LEVEL = re.compile(r"0[.,]\d+|\d+([.,]\d+)?%")


@dataclass(frozen=True)
class Columns:
    models: dict[str, Parts]
    unused: list[str]
    """The headers of other columns of numbers."""


def header_of(column: object) -> str:
    """One header for a frame's column. sktime's are (series, level), or (series, coverage, end)."""
    if not isinstance(column, tuple):
        return str(column)
    parts = [text for part in column if (text := str(part))]
    if len(parts) == 2 and _BARE_LEVEL.fullmatch(parts[1]):
        return f"{parts[0]}_q{parts[1]}"
    if len(parts) == 3 and _BARE_LEVEL.fullmatch(parts[1]):
        return f"{parts[0]}_{parts[2]}_{parts[1]}"
    return " ".join(parts)


def roles_of(headers: Sequence[str]) -> dict[str, int]:
    """The places of the columns that say which forecast a row is, and of the `actual` values."""
    keys, roles = [key_of(header) for header in headers], dict[str, int]()
    for place, key in enumerate(keys):
        if role := next((role for role, words in _ROLES.items() if re.fullmatch(words, key)), None):
            roles.setdefault(role, place)
    known = [(TERMS[key], place) for place, key in enumerate(keys) if key in TERMS]
    for term, place in sorted(known, key=lambda each: each[0].rank):
        if term.role in _PRICE_ROLES and place not in roles.values():
            roles.setdefault(_PRICE_ROLES[term.role], place)
    if "dated" in roles:  # Beside another date, a "forecast date" is the day that it was made.
        roles.setdefault("origin" if "date" in roles else "date", roles.pop("dated"))
    return roles


def is_named_after_its_series(
    headers: Sequence[str], roles: Mapping[str, int], numeric: Collection[int]
) -> bool:
    """Whether the one column of numbers is a forecast under a name like Close, as from darts and sktime."""
    if "actual" not in roles or not all(_BOOKKEEPING.fullmatch(headers[place]) for place in numeric):
        return False
    key = key_of(headers[roles["actual"]])
    return key in TERMS or key in ("y", "target")


def forecast_columns(headers: Sequence[str], numeric: Collection[int]) -> Columns:
    """Sort the `numeric` columns, which have no role, into models."""
    models: dict[str, Parts] = defaultdict(dict)
    edges = {edge for header in headers if (edge := _edge_of(header))}
    for place in numeric:
        if not (_BOOKKEEPING.fullmatch(headers[place]) or key_of(headers[place]) in TERMS):
            model, part = _part_of(headers[place], headers, edges)
            while part in models[model]:  # Two columns of one name are two models.
                model += "+"
            models[model][part] = place
    found = {place for parts in models.values() for place in parts.values()}
    models = {name: parts for name, parts in models.items() if not _NOT_OF_CLOSES.fullmatch(key_of(name))}
    # Every column of Nixtla's tables is a model. Elsewhere, those called a forecast stand among inputs.
    has_inputs = any(map(_FORECAST.search, models)) and ("yhat" in models or "unique_id" not in headers)
    # A lone column beside a bare interval is that interval's forecast, whatever it is called.
    is_pair = len(models) == 2 and "" in models and not models[""].keys() & {0.5, *ODDS_COLUMNS}
    if has_inputs and not is_pair:
        models = {name: parts for name, parts in models.items() if _FORECAST.search(name) or _is_range(parts)}
    models = _with_loose_ranges_joined(models)
    used = {place for parts in models.values() for place in parts.values()}
    return Columns(models, [headers[place] for place in sorted(found - used)])


def band_levels(band: float) -> tuple[float, float]:
    return round((100 - band) / 200, 6), round((100 + band) / 200, 6)


def _edge_of(header: str) -> _Edge | None:
    if not (match := _EDGE.fullmatch(header)):
        return None
    share = _level(match["number"]) if match["number"] else None
    return match["model"] or "", match["side"].lower() in ("hi", "upper"), share


def _part_of(header: str, headers: Sequence[str], edges: Collection[_Edge]) -> tuple[str, float | str]:
    if header in ODDS_COLUMNS:
        return "", header
    if _BARE_LEVEL.fullmatch(header):
        return "", _level(header.rstrip("%"), header.endswith("%"))
    if edge := _edge_of(header):
        model, is_upper, share = edge
        if share is None:
            return model, ("lower", "upper")[is_upper]
        # lower_90 and upper_90 state their band's width, but lower_5 and upper_95 their own levels.
        mates = {other for own, side, other in edges if (own, side) == (model, not is_upper)}
        is_level = share not in mates and round(1 - share, 6) in mates
        return model, share if is_level else band_levels(100 * share)[is_upper]
    if match := _QUANTILE.fullmatch(header):
        return match["model"] or "", _level(match["number"] or "0.5")
    if (match := _SAMPLE.fullmatch(header)) and f"{match['model']}_s0" in headers:  # as darts writes them
        return match["model"], f"{SAMPLE} {match['number']}"
    return header, "point"


def _level(written: str, is_percent: bool = False) -> float:
    """Read a quantile's level, which may be written 0.025, 2.5 or 025."""
    if re.fullmatch(r"\d{3}", written):
        return float(f"0.{written}")
    number = float(written.replace(",", "."))
    return round(number / 100 if is_percent or number >= 1 else number, 6)


def _is_range(parts: Parts) -> bool:
    return "point" not in parts or any(isinstance(part, float) for part in parts)


def _with_loose_ranges_joined(models: dict[str, Parts]) -> dict[str, Parts]:
    """Give a range that names no model to the model that it belongs to.

    In `prediction,ci_lower_95,ci_upper_95`, the interval is the one prediction's.
    """
    pointed = [name for name, parts in models.items() if "point" in parts]
    loose = [name for name, parts in models.items() if not name or not parts.keys() & {"point", 0.5}]
    if len(pointed) != 1 or len(loose) != 1:
        return dict(models)
    joined = {pointed[0]: models[loose[0]] | models[pointed[0]]}
    return {name: parts for name, parts in models.items() if name not in loose} | joined
