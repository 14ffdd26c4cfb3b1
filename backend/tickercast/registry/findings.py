"""Describe what training found out about a model, for the command, Python and the admin alike."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tickercast.forecasts.extras import describe_lag
from tickercast.forecasts.feature_columns import MOST_NAMED, describe_features
from tickercast.judge.constants import HorizonComparison
from tickercast.prices.messages import some_of
from tickercast.registry import Version
from tickercast.registry.bases import describe_start
from tickercast.registry.card import Card, Evidence
from tickercast.support.plurals import plural

BEST_KNOWN_GAIN = 0.02
"""Prices alone leave about 1.5% of the loss to gain, even for an oracle."""

NETWORK_PARTS = {"drift": "The network's drift", "width": "The network's width"}
PARTS = NETWORK_PARTS | {
    "reversion": "The price's distance from its own averages",
    "reversion 60": "That distance's further effect by 60 days",
    "reversion 250": "That distance's further effect by 250 days",
    "series": "A width that follows the features and extra series",
}
HEADLINES = {
    "better": "It beats the pretrained model",
    "worse": "It is worse than the pretrained model",
    "no different": "It is no different from the pretrained model",
    "too little data": "Too few days tell it from the pretrained model",
    "adds nothing": "It adds nothing to the pretrained model",
    "likely leak": "It has a likely leak, so its scores prove nothing",
}


class Verdict(NamedTuple):
    verdict: str
    """A key of `HEADLINES`."""
    sentence: str


def verdict_on(card: Card) -> Verdict | None:
    """The one verdict on a trained model, which is against the pretrained one. Release 1 gave none."""
    if (rounds := card.get("against_pretrained")) is None:
        return None
    kept = [one["kept"] for one in card.get("evidence", ())]
    if card.get("leaks"):
        verdict, detail = "likely leak", "a feature seems to give the future away"
    elif card.get("base") and kept and not any(kept) and not card.get("contrast"):
        verdict, detail = "adds nothing", "no correction held up, so their forecasts are the same"
    elif not rounds:
        verdict, detail = "too little data", "no day that neither saw has an outcome"
    else:
        verdict, detail = _verdict_of(rounds), _figures(rounds, "that model's")
        if card.get("pretrained_saw_them"):
            detail += ". Those days are before that model's cutoff, which can only favour it"
    return Verdict(verdict, f"{HEADLINES[verdict]}: {detail}.")


def describe_verdicts(versions: Iterable[Version]) -> str:
    return "\n".join(f"{one}: {found.sentence}" for one in versions if (found := verdict_on(one.card)))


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
    yield from _on_shrinking(card)
    yield from map(describe_lag, card["extras"], card["lags"] or ())
    yield from describe_features(card.get("features", ()))
    yield from describe_unused(card.get("unused_columns", ()))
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


def _on_shrinking(card: Card) -> Iterator[str]:
    evidence = card.get("evidence", [])
    if unlearned := [one for one in evidence if one["part"] in NETWORK_PARTS and not one["gain"]]:
        yield "The network learned nothing: no epoch beat its start on the held-out rows."
    elif rounds := card.get("unshrunk"):
        ratios = _ratios(rounds, "the pretrained model's")
        yield f"With the network's correction alone, and unshrunk, {ratios}."
    yield from (_on_part(one) for one in evidence if one not in unlearned)


def _on_part(evidence: Evidence) -> str:
    name, gain, kept = PARTS.get(evidence["part"], evidence["part"]), evidence["gain"], evidence["kept"]
    if gain < 0:
        return f"{name}: none kept. On held-out rows it raised the loss by {-gain:.2%}."
    share, luck = {0.0: ("none", "luck explains"), 1.0: ("all", "is beyond luck")}.get(
        kept, (f"{kept:.0%}", "may be luck")
    )
    reason = f"cut the loss by {gain:.2%}, which {luck} (z = {evidence['z_score']:.1f})"
    return f"{name}: {share} kept. On held-out rows it {reason}."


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
    figures = _figures(rounds, "that of the same network without them")
    if has_leak:
        return f"With the leak, {figures}."
    is_striking = verdict == "better" and first["loss"] < (1 - BEST_KNOWN_GAIN) * first["rival_loss"]
    doubt = " Real signals are seldom this strong: check that each value was known at its close."
    return f"{words[verdict]}: {figures}.{doubt if is_striking else ''}"


def _figures(rounds: Sequence[HorizonComparison], rival: str) -> str:
    tested = [each["p_value"] for each in rounds if each["p_value"] is not None]
    test = "" if not tested else " (p < 0.001)" if min(tested) < 0.001 else f" (p = {min(tested):.2g})"
    return f"on {plural(rounds[0]['forecasts'], 'unseen day')}, {_ratios(rounds, rival)}{test}"


def _ratios(rounds: Sequence[HorizonComparison], rival: str) -> str:
    ratios = " / ".join(f"{ratio_of(each):.3f}" for each in rounds)
    days = " / ".join(str(each["horizon"]) for each in rounds) + (" days" if rounds[1:] else " day")
    return f"its loss at {days} was {ratios} times {rival}"


def ratio_of(result: HorizonComparison) -> float:
    """The model's loss over its rival's. Neither loses anything on a price that never moves."""
    return result["loss"] / result["rival_loss"] if result["rival_loss"] else 1.0
