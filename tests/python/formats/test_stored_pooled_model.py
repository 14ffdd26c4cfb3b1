"""The pooled network of release 1, as users' own `pretrain` stored it."""

from pathlib import Path

import numpy as np
import pytest

STORED = Path(__file__).parents[2] / "cases" / "format-1" / "pretrained"


@pytest.mark.slow
def test_its_keras_file_gives_the_results_that_were_stored_with_it():
    from tickercast.networks.network import load_model

    bars, expected = np.split(np.fromfile(STORED / "vectors.bin", "<f4"), [2 * 5 * 1000])
    model = load_model((STORED / "model.keras").read_bytes())
    assert np.ravel(model(bars.reshape(2, 5, 1000))) == pytest.approx(expected, abs=2e-5)
