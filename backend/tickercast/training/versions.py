"""Train one version of a symbol's model, into files that can travel from a worker to the registry."""

import io
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from tickercast.families import Trunk
from tickercast.forecasts.feature_columns import unused_columns
from tickercast.forecasts.forecast import Predictor
from tickercast.judge.comparison import compare_by_horizon, compare_forecasts
from tickercast.judge.leaks import likely_leaks
from tickercast.judge.scores import Json
from tickercast.judge.track_record import score_model, unseen_origins
from tickercast.networks.network import Network, load_model
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry import KERAS_FILE
from tickercast.registry.bases import Base, fair_base
from tickercast.registry.card import Card, parse_card
from tickercast.registry.contrast import contrast_of
from tickercast.settings import Settings
from tickercast.support.errors import TickercastError
from tickercast.support.home import home
from tickercast.training import fitting
from tickercast.training.examples import up_to_cutoff
from tickercast.training.family_setup import FamilySetup
from tickercast.training.saving import save
from tickercast.training.trainer import Trainer

OPTIMIZER_FILE = "optimizer.npz"

Files = Mapping[str, bytes]


def train_version(
    family: str | Trunk,
    prices: Prices,
    settings: Settings,
    *,
    extras: Sequence[ExtraSeries],
    features: Sequence[str],
    bases: Sequence[Base],
    pretrained: Predictor,
    earlier: Files | None,
    on_epoch: fitting.OnEpoch | None,
) -> Files:
    """Fresh, or going on from the earlier version's files. It is scored on the rows after its cutoff."""
    setup, seen = FamilySetup.of(family, settings), up_to_cutoff(prices, settings)
    base, cutoff = fair_base(bases, seen.dates[-1]), seen.dates[-1]
    if earlier is None:
        trainer, base_name = setup.trainer(len(extras) + len(features), base), base and base.name
    else:
        trainer, card = _reopen(earlier), parse_card(earlier["card.json"], "The earlier version")
        setup, base_name = FamilySetup.of(family, _carried_over(card, settings)), card.get("base")
        cutoff = max(cutoff, pd.Timestamp(card["cutoff"] or cutoff))
    checkpoints = home() / "models" / ".checkpoints"
    fit = fitting.fit_from(trainer, setup, seen, extras, features, checkpoints, on_epoch)
    network = replace(fit.network, cutoff=cutoff)
    facts = {
        "symbols": [prices.symbol],
        "seed": setup.seed,
        "settings": setup.settings,
        "continued": earlier is not None,
        "history": fit.history,
        "scorecard": score_model(network, prices),
        "base": base_name,
        **_beside_pretrained(network, fit.unshrunk, pretrained, prices),
        "evidence": fit.evidence,
        "unused_columns": unused_columns(prices, features),
        "leaks": likely_leaks(prices, features),
    }
    if features and earlier is None:
        blank = _with_blank_features(prices)
        without = fitting.fit(family, blank.head(len(seen)), settings, extras, features, base)
        facts["against_no_features"] = compare_by_horizon(network, without, prices, blank)
    with tempfile.TemporaryDirectory() as scratch:
        save(network, Path(scratch), facts)
        np.savez(Path(scratch) / OPTIMIZER_FILE, *fit.state[len(trainer.model.variables) :])
        if fit.checkpoint_file:
            fit.checkpoint_file.unlink(missing_ok=True)
        return {file.name: file.read_bytes() for file in Path(scratch).iterdir()}


def _beside_pretrained(network: Network, unshrunk: Network, pretrained: Predictor, prices: Prices) -> Json:
    """The card's comparisons: on days that neither saw or, if there are none, on those after its cutoff."""
    fair = unseen_origins(prices, [network, pretrained])
    origins = fair if len(fair) else unseen_origins(prices, [network])
    if not len(origins):
        return {"against_pretrained": []}
    own, raw, theirs = (model.predict(prices, origins) for model in (network, unshrunk, pretrained))
    return {
        "against_pretrained": compare_forecasts(own, theirs),
        "pretrained_saw_them": not len(fair),
        "unshrunk": compare_forecasts(raw, theirs),
        "contrast": contrast_of(own, theirs),
    }


def _with_blank_features(prices: Prices) -> Prices:
    """A constant column reaches the network as zeros, so the same network can be fitted without it."""
    assert prices.other_columns is not None
    return replace(prices, other_columns=prices.other_columns.fillna(0) * 0)


def _reopen(files: Files) -> Trainer:
    try:
        trainer = Trainer(load_model(files[KERAS_FILE]))
        with np.load(io.BytesIO(files[OPTIMIZER_FILE])) as saved:
            trainer.restore([*trainer.untrained[: len(trainer.model.variables)], *saved.values()])
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise TickercastError("The saved model is damaged. Train a fresh one, without `resume`.") from error
    return trainer


def _carried_over(card: Card, settings: Settings) -> Settings:
    saved = Settings(**card["settings"] | {"units": card["settings"]["units"] or None}, seed=card["seed"])
    if settings.units not in (None, saved.units) or settings.window not in (None, saved.window):
        raise TickercastError(
            "A continued model keeps its sizes and window. Train a fresh one to change them."
        )
    return settings.over(saved)
