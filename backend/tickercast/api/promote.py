"""Decide whether a new version of a model replaces the current one. Every front asks here."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tickercast import library, registry
from tickercast.forecasts.forecast import Predictor
from tickercast.judge.comparison import compare, compare_by_horizon
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry import Version
from tickercast.registry.predictors import open_version
from tickercast.support import stored
from tickercast.support.errors import TickercastError

FORMAT = 1
FEWEST_ORIGINS = 60
_DECISION_FILE = "ruling.json"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Decision:
    promoted: bool
    reason: str


_UNOPPOSED = Decision(True, "There was no other version to replace.")


def promote_if_earned(version: Version, prices: Prices) -> Decision:
    """Make a version the current one, if it earns that.

    Its loss must be no higher than the current version's, on enough origins that neither saw.
    """
    return _apply(version, _decide(version, prices, (), in_doubt=False))


def promote_unless_worse(version: Version, prices: Prices, extras: Sequence[ExtraSeries]) -> Decision:
    """Make a version that someone trained by hand the current one, unless it is shown to be worse."""
    return _apply(version, _decide(version, prices, extras, in_doubt=True))


def promote_pooled_if_earned(version: Version, symbols: Iterable[Prices]) -> Decision:
    """Make a pooled version the default model, if it earns that.

    It must beat the default model on days that neither saw: on average, and on most of the symbols.
    """
    return _apply(version, _decide_pooled(version, registry.pretrained(), symbols))


def _apply(version: Version, decision: Decision) -> Decision:
    if decision.promoted:
        registry.promote(version)
    stored.write(version.folder / _DECISION_FILE, decision, FORMAT)
    if decision != _UNOPPOSED:
        log.info(
            "%s was %s. %s", version, "promoted" if decision.promoted else "not promoted", decision.reason
        )
    return decision


def decision_on(version: Version) -> Decision | None:
    try:
        return stored.read(version.folder / _DECISION_FILE, Decision, FORMAT)
    except (OSError, ValueError, TickercastError):
        return None


def _opened(version: Version, extras: Sequence[ExtraSeries] = ()) -> Predictor:
    return open_version(version, library.find_series(version.card["extras"], extras))


def _decide(version: Version, prices: Prices, extras: Sequence[ExtraSeries], *, in_doubt: bool) -> Decision:
    """Compare a version with the current one. `in_doubt` is the answer where too few days can tell."""
    current = registry.current(prices, version.family)
    if objection := registry.objection_to(version):
        return Decision(False, objection)
    if current is None or current.folder == version.folder:
        return _UNOPPOSED
    if current.bundle_files() and not version.bundle_files():
        return Decision(False, f"It is not exported, so the site would lose version {current.number}.")
    challenger = _opened(version, extras)
    try:
        champion = _opened(current, extras)
        found = compare(challenger, champion, prices)
    except TickercastError as error:
        return Decision(in_doubt, f"It could not be compared with version {current.number}. {error}")
    if found.origins < FEWEST_ORIGINS:
        return Decision(
            in_doubt,
            f"Comparing it with version {current.number} takes {FEWEST_ORIGINS} days that neither saw, "
            f"and there {'is' if found.origins == 1 else 'are'} {found.origins or 'none'}.",
        )
    losses = (
        f"Its loss was {found.first_loss:.5g} against {found.second_loss:.5g} for version {current.number}, "
        f"on {found.origins:,} days that neither saw."
    )
    if found.first_loss <= found.second_loss:
        return Decision(True, losses)
    if in_doubt and not any(
        each["verdict"] == "worse" for each in compare_by_horizon(challenger, champion, prices)
    ):
        return Decision(True, f"{losses} That is within luck.")
    return Decision(False, losses)


def _decide_pooled(version: Version, current: Version, symbols: Iterable[Prices]) -> Decision:
    if current.bundle_files() and not version.bundle_files():
        return Decision(False, f"It is not exported, so the site would lose {current}.")
    try:
        models = _opened(version), _opened(current)
        comparisons = [compare(*models, prices) for prices in symbols]
    except TickercastError as error:
        return Decision(False, f"It could not be compared with {current}. {error}")
    ratios = np.array(
        [one.first_loss / one.second_loss for one in comparisons if one.origins >= FEWEST_ORIGINS]
    )
    if not len(ratios):
        return Decision(False, f"No symbol has {FEWEST_ORIGINS} days that neither it nor {current} saw.")
    ratio, wins = np.exp(np.log(ratios).mean()), (ratios < 1).sum()
    return Decision(
        bool(ratio < 1 and wins > len(ratios) / 2),
        f"On days that neither saw, its loss was {ratio:.3f} times that of {current}, "
        f"and lower for {wins} of {len(ratios)} symbols.",
    )
