"""Write a model's verdicts as sentences, the worst of them first."""

from collections.abc import Callable, Iterator, Sequence

from tickercast.judge.constants import MIN_ORIGINS
from tickercast.judge.scores import Json, worst_failure
from tickercast.support.plurals import plural

RANGE_WORDS = {
    "too narrow": "are too narrow",
    "too wide": "are too wide",
    "better": "beat the random walk's",
    "no different": "are no different from the random walk's",
    "worse": "are worse than the random walk's",
    "too little data": "have too little data for a verdict",
}
MEDIAN_WORDS = {
    "better": "beats repeating the last price",
    "no different": "is no better than repeating the last price",
    "worse": "is worse than repeating the last price",
    "too little data": "has too little data for a verdict",
}
DIRECTION_WORDS = {
    "better": "it has shown skill",
    "no different": "it has done no better than guessing",
    "worse": "it is worse than guessing",
    "too little data": "there is too little data",
}
EVEN_RETURN = 5e-4
"""A smaller lead over buy-and-hold rounds to nothing."""


def verdicts_on(card: Json, record: Json | None) -> str:
    """A model's verdicts, in sentences.

    `record` is the model's scorecard over all symbols, if its card has one.
    """
    horizons = card["horizons"]
    if card.get("in_sample"):
        return (
            f"{card['model']} was trained on dates up to {card['cutoff']}, so its scores here flatter it, "
            "and it gets no verdict. Only later days compare it fairly."
        )
    if not horizons:
        return ""
    took = f" (trained in {card['seconds']:,.1f} s)" if card["seconds"] else ""
    is_doubted = any(one["kind"] == "too good" for one in card.get("illusions", ()))
    sentences = [f"{card['model']}{took}{', if it could be believed' if is_doubted else ''}:"]
    if card.get("levels"):
        said = _by_horizon(horizons, lambda at: MEDIAN_WORDS[at["median"]["verdict"]])
        sentences.append(f"Its {'median' if horizons[0]['range'] else 'forecast'} {said}.")
    if horizons[0]["range"]:
        sentences += _on_ranges(card, record)
    sentences.append(
        f"On direction, {_by_horizon(horizons, lambda at: DIRECTION_WORDS[at['direction']['verdict']])}."
    )
    if card["model"] != "walk":
        sentences.append(f"Trading on it would have {_by_horizon(horizons, _trading_words)}.")
    return " ".join(sentences)


def _on_ranges(card: Json, record: Json | None) -> Iterator[str]:
    horizons = card["horizons"]
    if failed := worst_failure(card):
        band, days = failed["range"]["failed_band"], plural(failed["horizon"], "day")
        yield (
            f"Its {band}% range {days} ahead is {failed['range']['verdict']}: it held "
            f"{failed['range']['coverage'][str(band)]:.0%} of the time, which is more than luck explains."
        )
    elif band := max(horizons[0]["range"]["coverage"], key=int, default=None):
        shares = [f"{at['range']['coverage'][band]:.0%} at {plural(at['horizon'], 'day')}" for at in horizons]
        yield f"Its {band}% range held {_listed(shares)}."
    if card["model"] != "walk":
        yield f"Its ranges {_by_horizon(horizons, lambda at: RANGE_WORDS[at['range']['verdict']])}."
    for scores in horizons:
        if scores["range"]["verdict"] == "too little data":
            yield (
                f"At {plural(scores['horizon'], 'day')}, the record is too short to be sure: it has "
                f"{plural(scores['range']['origins'], 'period')} without overlap, "
                f"and a verdict needs {MIN_ORIGINS}."
            )
            if record:
                yield _over_all_symbols(record, scores["horizon"])


def _over_all_symbols(record: Json, horizon: int) -> str:
    nearest = min(record["horizons"], key=lambda scores: abs(scores["horizon"] - horizon))
    ranges = nearest["range"]
    return (
        f"Over {plural(record['symbols'], 'symbol')} from {record['from']} to {record['to']}, its 90% "
        f"range at {plural(nearest['horizon'], 'day')} held {ranges['coverage']['90']:.0%} of the time, at "
        f"{ranges['vs_walk']:.3f} of the walk's loss."
    )


def _trading_words(scores: Json) -> str:
    lead = scores["trading"]["return"] - scores["trading"]["hold_return"]
    if lead < EVEN_RETURN:
        return f"{'matched' if lead > -EVEN_RETURN else 'trailed'} buy-and-hold"
    return "beaten buy-and-hold" + (
        "" if scores["direction"]["verdict"] == "better" else " (perhaps by luck)"
    )


def _by_horizon(horizons: Sequence[Json], words: Callable[[Json], str]) -> str:
    """Word a verdict for each horizon, in one clause.

    As in "beat the random walk's at 1 and 5 days, and have too little data for a verdict at 20 days".
    """
    groups: dict[str, list[int]] = {}
    for scores in horizons:
        groups.setdefault(words(scores), []).append(scores["horizon"])
    if len(groups) == 1:
        return next(iter(groups))
    clauses = [
        f"{said} at {_listed([*map(str, days[:-1]), plural(days[-1], 'day')])}"
        for said, days in groups.items()
    ]
    return f"{', '.join(clauses[:-1])}, and {clauses[-1]}"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
