"""The ways to ask Chronos about a price, and its answers, which are kept because they take minutes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import joblib
import numpy as np

import peer_environment
from measuring import ONE_THREAD, run
from tickercast.support.arrays import Floats

CHRONOS_2, BOLT = "amazon/chronos-2", "amazon/chronos-bolt-small"
SCRIPT = peer_environment.SCRIPTS / "chronos_forecasts.py"
CACHE = peer_environment.FOLDER / "chronos"
PER_FILE = 150
STEPS = 20


@dataclass(frozen=True)
class Setup:
    series: Literal["prices", "log prices", "returns"]
    """Returns are over one horizon each and don't overlap, so that the next one is the whole forecast."""
    context: int

    def __str__(self) -> str:
        return f"{self.context:,} {self.series}"

    def contexts(self, histories: Sequence[Floats], horizon: int) -> Floats:
        """(histories, context), with NaN before a short one."""
        contexts = np.full((len(histories), self.context), np.nan, np.float32)
        for row, closes in zip(contexts, histories, strict=True):
            values = closes / closes[-1] if self.series == "prices" else np.log(closes / closes[-1])
            if self.series == "returns":
                values = np.diff(values[::-horizon][::-1])
            row[-len(values) :] = values[-self.context :]
        return contexts

    @property
    def steps(self) -> int:
        return 1 if self.series == "returns" else STEPS

    def log_returns(self, quantiles: Floats, horizon: int) -> Floats:
        said: Floats = np.sort(quantiles[:, min(horizon, self.steps) - 1]).astype(float)
        return np.log(np.maximum(said, 0.01)) if self.series == "prices" else said


Asked = tuple[Setup, int]
"""With a horizon."""


def ask(
    model: str, histories: Sequence[Floats], wanted: Sequence[Asked]
) -> tuple[Floats, Mapping[Asked, Floats]]:
    """The model's own levels, and its quantiles of the log return after each history."""
    CACHE.mkdir(parents=True, exist_ok=True)
    answers: dict[Asked, list[Path]] = {asked: [] for asked in wanted}
    questions = set()
    for (setup, horizon), files in answers.items():
        for start in range(0, len(histories), PER_FILE):
            contexts = setup.contexts(histories[start : start + PER_FILE], horizon)
            name = joblib.hash([model, setup.steps, contexts])
            files.append(CACHE / f"answer-{name}.npz")
            if not files[-1].exists():
                questions.add(question := CACHE / f"question-{name}.npz")
                np.savez(question, contexts=contexts, steps=setup.steps)
    if questions:
        folder = peer_environment.downloaded(model)
        run(peer_environment.python(), SCRIPT, "cache", folder, *questions, env=ONE_THREAD)
    said = {
        (setup, horizon): setup.log_returns(
            np.vstack([np.load(file)["quantiles"] for file in files]), horizon
        )
        for (setup, horizon), files in answers.items()
    }
    return np.load(answers[wanted[0]][0])["levels"], said
