"""The ways to ask a foundation model about a price, and its answers, which are kept as they take minutes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import joblib
import numpy as np

import peer_environment
from measuring import ONE_THREAD, run
from tickercast.support.arrays import Floats

CACHE = peer_environment.FOLDER / "answers"
PER_FILE = 160
STEPS = 20
DECILES = np.arange(1, 10) / 10
"""The levels that every peer really gives."""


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


SETUPS = (
    Setup("prices", 512),
    *(Setup("log prices", context) for context in (128, 512, 2048)),
    *(Setup("returns", context) for context in (128, 512)),
)


@dataclass(frozen=True)
class Peer:
    model: str
    package: Literal["chronos", "timesfm"]
    best: Mapping[int, Setup]
    """By horizon."""


_RETURNS_THEN_PATH = {1: Setup("returns", 512), 5: Setup("log prices", 512), 20: Setup("log prices", 512)}
BOLT = "amazon/chronos-bolt-small"
PEERS = {
    "Chronos-2": Peer("amazon/chronos-2", "chronos", _RETURNS_THEN_PATH),
    "Chronos-Bolt-small": Peer(
        BOLT, "chronos", {1: Setup("returns", 128), 5: Setup("returns", 128), 20: Setup("returns", 512)}
    ),
    "TimesFM 2.5": Peer("google/timesfm-2.5-200m-pytorch", "timesfm", _RETURNS_THEN_PATH),
}


@dataclass(frozen=True, eq=False)
class Answers:
    log_returns: Mapping[int, Floats]
    """By horizon: (histories, DECILES)."""
    seconds: float
    """Of CPU, for all of them, once the model was loaded."""
    weights: int


def ask(peer: Peer, histories: Sequence[Floats], setups: Mapping[int, Setup]) -> Answers:
    """What follows each history of closes, at each horizon of `setups`."""
    CACHE.mkdir(parents=True, exist_ok=True)
    files: dict[int, list[Path]] = {horizon: [] for horizon in setups}
    questions = set()
    for horizon, setup in setups.items():
        for start in range(0, len(histories), PER_FILE):
            contexts = setup.contexts(histories[start : start + PER_FILE], horizon)
            name = joblib.hash([peer.model, setup.steps, contexts])
            files[horizon].append(CACHE / f"answer-{name}.npz")
            if not files[horizon][-1].exists():
                questions.add(question := CACHE / f"question-{name}.npz")
                np.savez(question, contexts=contexts, steps=setup.steps)
    if questions:
        script, folder = peer_environment.SCRIPTS / "answers.py", peer_environment.downloaded(peer.model)
        run(peer_environment.python(), script, peer.package, folder, *questions, env=ONE_THREAD)

    answers = {file: dict(np.load(file)) for own in files.values() for file in own}
    first = next(iter(answers.values()))
    deciles = np.isin(first["levels"].round(3), DECILES)
    said = {
        horizon: setup.log_returns(
            np.vstack([answers[file]["quantiles"] for file in files[horizon]]), horizon
        )
        for horizon, setup in setups.items()
    }
    seconds = sum(float(answer["seconds"]) for answer in answers.values())
    return Answers(
        {horizon: own[:, deciles] for horizon, own in said.items()}, seconds, int(first["weights"])
    )
