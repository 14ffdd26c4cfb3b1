"""Describe what training found out about a model, for the command, Python and the admin alike."""

from collections.abc import Iterable, Iterator, Sequence

from tickercast.forecasts.extras import describe_lag
from tickercast.forecasts.feature_columns import MOST_NAMED, describe_features
from tickercast.judge.constants import HorizonComparison
from tickercast.prices.messages import some_of
from tickercast.registry import Version
from tickercast.registry.bases import describe_start
from tickercast.registry.card import Card
from tickercast.support.plurals import plural

BEST_KNOWN_GAIN = 0.02
"""Prices alone leave about 1.5% of the loss to gain, even for an oracle."""


def describe_findings(versions: Iterable[Version]) -> str:
    """The models' findings as text. Those that hold for all the models come first, and only once."""
    found = {version: [*findings_of(version.card), *_unless_current(version)] for version in versions}
    first, *others = found.values()
    shared = [line for line in first if all(line in lines for lines in others)]
    own = (f"{version}: {line}" for version, lines in found.items() for line in lines if line not in shared)
    return "\n".join([*shared, *own])


def findings_of(card: Card) -> Iterator[str]:
    if card.get("continued") and not card.get("base"):
        yield "It goes on from a model that corrects the volatility filter, and not the pretrained model."
    elif "base" in card:
        yield describe_start(card["base"])
    yield from map(describe_lag, card["extras"], card["lags"] or ())
    yield from describe_features(card.get("features", ()))
    yield from describe_unused(card.get("unused_columns", ()))
    if "against_pretrained" in card:
        yield _against_pretrained(card["against_pretrained"])
    if leaks := card.get("leaks"):
        yield from leaks.values()
    if "against_no_features" in card:
        yield _whether_features_helped(card["against_no_features"], bool(leaks))


def describe_unused(headers: Sequence[str]) -> list[str]:
    named = some_of(list(headers[:MOST_NAMED]), len(headers))
    return [f"Columns not used: {named}. To use some, name them in `features`."] if headers else []


def _verdict_of(rounds: Sequence[HorizonComparison]) -> str:
    """One verdict for all the horizons. A model that wins at one and loses at another is no different."""
    verdicts = {each["verdict"] for each in rounds}
    if len(clear := verdicts & {"better", "worse"}) == 1:
        return clear.pop()
    return "too little data" if verdicts <= {"too little data"} else "no different"


def _unless_current(version: Version) -> list[str]:
    if version.card.get("leaks") and not version.is_current:
        return ["So it was stored, but not made the current model. Train it again without that column."]
    return []


def _against_pretrained(rounds: Sequence[HorizonComparison]) -> str:
    if not rounds:
        return "It cannot be compared with the pretrained model: there is no day that neither saw."
    words = {
        "better": "It beats the pretrained model",
        "worse": "It is worse than the pretrained model",
        "no different": "It is no different from the pretrained model",
        "too little data": "Too few days tell it from the pretrained model",
    }
    return f"{words[_verdict_of(rounds)]}: {_figures(rounds, 'that model')}."


def _whether_features_helped(rounds: Sequence[HorizonComparison], has_leak: bool) -> str:
    if not rounds:
        return "No day after the cutoff has an outcome, so nothing shows whether the features helped."
    words = {
        "better": "The features helped",
        "worse": "The features made it worse",
        "no different": "The features made no difference beyond luck",
        "too little data": "There are too few days to judge the features",
    }
    verdict, first = _verdict_of(rounds), rounds[0]
    figures = _figures(rounds, "the same network without them")
    if has_leak:
        return f"With the leak, {figures}."
    is_striking = verdict == "better" and first["loss"] < (1 - BEST_KNOWN_GAIN) * first["rival_loss"]
    doubt = " Real signals are seldom this strong: check that each value was known at its close."
    return f"{words[verdict]}: {figures}.{doubt if is_striking else ''}"


def _figures(rounds: Sequence[HorizonComparison], rival: str) -> str:
    first, tested = rounds[0], [each["p_value"] for each in rounds if each["p_value"] is not None]
    test = "" if not tested else "; p < 0.001" if min(tested) < 0.001 else f"; p = {min(tested):.2g}"
    ratios = " / ".join(f"{ratio_of(each):.3f}" for each in rounds)
    days = " / ".join(str(each["horizon"]) for each in rounds) + (" days" if rounds[1:] else " day")
    return (
        f"on {plural(first['forecasts'], 'unseen day')} its next-day loss was {first['loss']:.4g}, against "
        f"{first['rival_loss']:.4g} for {rival} ({ratios} times, at {days}{test})"
    )


def ratio_of(result: HorizonComparison) -> float:
    """The model's loss over its rival's. Neither loses anything on a price that never moves."""
    return result["loss"] / result["rival_loss"] if result["rival_loss"] else 1.0
