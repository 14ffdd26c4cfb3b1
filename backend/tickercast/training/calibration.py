"""Calibrate a trained network on the held-out rows."""

import numpy as np

from tickercast.networks.corrected import CorrectedQuantiles
from tickercast.training.examples import Examples
from tickercast.training.trainer import Trainer

WIDTHS = np.exp(np.linspace(-0.3, 0.3, 13))
ROWS_TO_HALF_TRUST = 1000
"""One period's best width says little about the next, so few held-out rows move it only part of the way."""
DOUBTED, TRUSTED = 1.5, 3.0
"""Standard errors of a held-out gain. The best of many epochs reaches the first by luck alone."""


def calibrate(trainer: Trainer, held_out: Examples) -> None:
    """Set the output's calibration from held-out rows.

    The pretrained model is hard to beat and has its own width, while the filter needs one.
    """
    output, correction = trainer.model.get_layer("output"), trainer.corrections(held_out)
    if isinstance(output, CorrectedQuantiles):
        plain = trainer.losses(held_out, 0 * correction)
        gains = np.array(
            [plain - trainer.losses(held_out, part * correction) for part in np.eye(2, dtype="f")]
        )
        scores = gains.mean(axis=1) / (gains.std(axis=1) / len(plain) ** 0.5 + np.finfo("f").eps)
        output.trust.assign(np.clip((scores - DOUBTED) / (TRUSTED - DOUBTED), 0, 1))
        return
    losses = []
    for width in WIDTHS:
        output.width.assign(width)
        losses.append(trainer.losses(held_out, correction).mean())
    trust = len(held_out.days) / (len(held_out.days) + ROWS_TO_HALF_TRUST)
    output.width.assign(WIDTHS[np.argmin(losses)] ** trust)
