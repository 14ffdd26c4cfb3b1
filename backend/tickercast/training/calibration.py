"""Calibrate a trained network on the held-out rows."""

import numpy as np

from tickercast.judge.verdicts import mean_over_error
from tickercast.networks.corrected import CorrectedQuantiles
from tickercast.networks.layer import TINY
from tickercast.registry.card import Evidence
from tickercast.support.arrays import Floats
from tickercast.training.examples import Examples
from tickercast.training.trainer import Trainer

WIDTHS = np.exp(np.linspace(-0.3, 0.3, 13))
ROWS_TO_HALF_TRUST = 1000
"""One period's best width says little about the next, so few held-out rows move it only part of the way."""
DOUBTED, TRUSTED = 1.5, 3.0
"""Standard errors of a held-out gain. The best of many epochs reaches the first by luck alone."""


def evidence_of(part: str, gains: Floats, overlap: int = 1) -> Evidence:
    """How far to trust a part, from each held-out origin's gain as a share of the mean loss."""
    z_score = mean_over_error(gains, overlap)
    kept = float(np.clip((z_score - DOUBTED) / (TRUSTED - DOUBTED), 0, 1))
    return Evidence(part=part, gain=float(gains.mean()), z_score=z_score, kept=kept)


def calibrate(trainer: Trainer, held_out: Examples) -> list[Evidence]:
    """Set the output's calibration from held-out rows.

    The pretrained model is hard to beat and has its own width, while the filter needs one.
    """
    output, correction = trainer.model.get_layer("output"), trainer.corrections(held_out)
    if isinstance(output, CorrectedQuantiles):
        plain = trainer.losses(held_out, 0 * correction)
        found = [
            evidence_of(part, (plain - trainer.losses(held_out, only * correction)) / (plain.mean() + TINY))
            for part, only in zip(("drift", "width"), np.eye(2, dtype="f"), strict=True)
        ]
        output.trust.assign([evidence["kept"] for evidence in found])
        return found
    losses = []
    for width in WIDTHS:
        output.width.assign(width)
        losses.append(trainer.losses(held_out, correction).mean())
    trust = len(held_out.days) / (len(held_out.days) + ROWS_TO_HALF_TRUST)
    output.width.assign(WIDTHS[np.argmin(losses)] ** trust)
    return []
