"""Save a fit's state after each epoch, so that a killed one goes on from there."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tickercast.support.home import atomically
from tickercast.training.trainer import State

FORMAT = 1


@dataclass
class Checkpoint:
    fit: str
    """A digest of the data and the settings. Another fit's checkpoint is of no use."""
    latest: State
    best: State
    losses: list[float]
    validation_losses: list[float]
    """One longer than `losses`: the first is from before any epoch."""

    def save(self, file: Path) -> None:
        packed = io.BytesIO()  # On a full disk NumPy would leave its zip open, and that prints a traceback.
        curves = {"losses": self.losses, "validation_losses": self.validation_losses}
        np.savez(packed, *self.latest, *self.best, format=FORMAT, fit=self.fit, **curves)
        with atomically(file) as draft:
            draft.write_bytes(packed.getvalue())

    @classmethod
    def load(cls, file: Path, fit: str) -> "Checkpoint | None":
        try:
            with np.load(file) as saved:
                if saved["format"] != FORMAT or saved["fit"] != fit:
                    return None
                arrays = [saved[name] for name in saved if name.startswith("arr_")]
                half = len(arrays) // 2
                losses = saved["losses"].tolist(), saved["validation_losses"].tolist()
                return cls(fit, arrays[:half], arrays[half:], *losses)
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None
