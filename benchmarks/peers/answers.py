"""Answer each file of contexts in one beside it: `answers.py chronos|timesfm MODEL_FOLDER FILE...`

An interrupted run keeps the answers that it finished.
"""

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import timesfm
from chronos import BaseChronosPipeline
from chronos_forecasts import BATCH, predict


class Chronos:
    def __init__(self, folder: str) -> None:
        self.pipeline = BaseChronosPipeline.from_pretrained(folder, device_map="cpu")
        self.network, self.levels = self.pipeline.model, self.pipeline.quantiles

    def predict(self, contexts: Any, steps: int) -> Any:
        return predict(self.pipeline, contexts, steps)


class TimesFM:
    """With the flags that its makers recommend, but for the one that keeps a series positive."""

    def __init__(self, folder: str) -> None:
        self.model = timesfm.TimesFM_2p5_200M_torch.from_pretrained(folder, torch_compile=False)
        self.network, self.levels = self.model.model, self.model.model.config.quantiles

    def predict(self, contexts: Any, steps: int) -> Any:
        flags = timesfm.ForecastConfig(
            max_context=contexts.shape[1],
            max_horizon=self.network.o,
            per_core_batch_size=min(BATCH, len(contexts)),
            normalize_inputs=True,
            use_continuous_quantile_head=True,
            infer_is_positive=False,
            fix_quantile_crossing=True,
        )
        self.model.compile(flags)
        return self.model.forecast(steps, list(contexts))[1][..., 1:]  # The first is the mean.


def answer(peer: Chronos | TimesFM, question: Path) -> None:
    started = time.process_time()
    with np.load(question) as asked:
        quantiles = peer.predict(asked["contexts"], int(asked["steps"]))
    seconds, weights = time.process_time() - started, sum(part.numel() for part in peer.network.parameters())
    np.savez(question, quantiles=quantiles, levels=peer.levels, seconds=seconds, weights=weights)
    question.rename(question.with_name(question.name.replace("question", "answer")))


if __name__ == "__main__":
    kind, folder, *files = sys.argv[1:]
    loaded = TimesFM(folder) if kind == "timesfm" else Chronos(folder)
    for file in files:
        answer(loaded, Path(file))
