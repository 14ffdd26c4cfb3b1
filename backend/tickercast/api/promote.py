"""Whether a new version becomes the current one. The command, Python, the admin and `update` all ask here."""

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
_RULING_FILE = "ruling.json"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ruling:
    promoted: bool
    reason: str


_UNOPPOSED = Ruling(True, "There was no other version to replace.")


def promote_if_earned(version: Version, prices: Prices) -> Ruling:
    """Make a version the current one, if it earns that.

    Its loss must be no higher than the current version's, on enough origins that neither saw.
    """
    return _enact(version, _rule(version, prices, (), in_doubt=False))


def promote_unless_worse(version: Version, prices: Prices, extras: Sequence[ExtraSeries]) -> Ruling:
    """Make a version that someone trained by hand the current one, unless it is shown to be worse.

    It has the benefit of the doubt, since its owner means to use it, and is there to read the result.
    """
    return _enact(version, _rule(version, prices, extras, in_doubt=True))


def promote_pooled_if_earned(version: Version, symbols: Iterable[Prices]) -> Ruling:
    """Make a pooled version the default model, if it earns that.

    It must beat the default model on days that neither saw: on average, and on most of the symbols.
    """
    return _enact(version, _rule_pooled(version, registry.pretrained(), symbols))


def _enact(version: Version, ruling: Ruling) -> Ruling:
    if ruling.promoted:
        registry.promote(version)
    stored.write(version.folder / _RULING_FILE, ruling, FORMAT)
    if ruling != _UNOPPOSED:
        log.info("%s was %s. %s", version, "promoted" if ruling.promoted else "not promoted", ruling.reason)
    return ruling


def ruling_on(version: Version) -> Ruling | None:
    try:
        return stored.read(version.folder / _RULING_FILE, Ruling, FORMAT)
    except (OSError, ValueError, TickercastError):
        return None


def _opened(version: Version, extras: Sequence[ExtraSeries] = ()) -> Predictor:
    return open_version(version, library.find_series(version.card["extras"], extras))


def _rule(version: Version, prices: Prices, extras: Sequence[ExtraSeries], *, in_doubt: bool) -> Ruling:
    """`in_doubt` says whether to promote where the days that neither saw don't settle it."""
    holder = registry.current(prices, version.family)
    if objection := registry.objection_to(version):
        return Ruling(False, objection)
    if holder is None or holder.folder == version.folder:
        return _UNOPPOSED
    if holder.bundle_files() and not version.bundle_files():
        return Ruling(False, f"It is not exported, so the site would lose version {holder.number}.")
    contender = _opened(version, extras)
    try:
        rival = _opened(holder, extras)
        found = compare(contender, rival, prices)
    except TickercastError as error:
        return Ruling(in_doubt, f"It could not be compared with version {holder.number}. {error}")
    if found.origins < FEWEST_ORIGINS:
        return Ruling(
            in_doubt,
            f"Only {found.origins} days were unseen by both it and version {holder.number}, "
            f"and {FEWEST_ORIGINS} are needed to compare them.",
        )
    losses = (
        f"Its loss was {found.first_loss:.5g} against {found.second_loss:.5g} for version {holder.number}, "
        f"on {found.origins:,} days that neither saw."
    )
    if found.first_loss <= found.second_loss:
        return Ruling(True, losses)
    if in_doubt and not any(
        each["verdict"] == "worse" for each in compare_by_horizon(contender, rival, prices)
    ):
        return Ruling(True, f"{losses} That is within luck.")
    return Ruling(False, losses)


def _rule_pooled(version: Version, holder: Version, symbols: Iterable[Prices]) -> Ruling:
    if holder.bundle_files() and not version.bundle_files():
        return Ruling(False, f"It is not exported, so the site would lose {holder}.")
    try:
        models = _opened(version), _opened(holder)
        trials = [compare(*models, prices) for prices in symbols]
    except TickercastError as error:
        return Ruling(False, f"It could not be compared with {holder}. {error}")
    ratios = np.array([one.first_loss / one.second_loss for one in trials if one.origins >= FEWEST_ORIGINS])
    if not len(ratios):
        return Ruling(False, f"No symbol has {FEWEST_ORIGINS} days that neither it nor {holder} saw.")
    ratio, wins = np.exp(np.log(ratios).mean()), (ratios < 1).sum()
    return Ruling(
        bool(ratio < 1 and wins > len(ratios) / 2),
        f"On days that neither saw, its loss was {ratio:.3f} times that of {holder}, "
        f"and lower for {wins} of {len(ratios)} symbols.",
    )
