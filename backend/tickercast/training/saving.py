"""A model's folder: the Keras file for Python, and the bundle with its card for the browser."""

import json
import logging
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

import tfjs_bundler
from tickercast.forecasts.contract import LEVELS, MIN_ROWS, MISSING
from tickercast.forecasts.windows import CHANNELS_PER_EXTRA, CLOSE, HIGH, LOW, OWN_CHANNELS, VOLUME
from tickercast.networks.network import Network, graph_of, keeps_holidays, load_model
from tickercast.registry import FORMAT, KERAS_FILE, LITE_FILE, PRETRAINED
from tickercast.support.arrays import Floats
from tickercast.support.errors import TickercastError
from tickercast.support.quiet import silenced

log = logging.getLogger(__name__)


def save(network: Network, folder: Path, facts: dict[str, Any]) -> None:
    """Fill an empty folder. `facts` are the card's entries that only the caller knows."""
    model = network.model
    if network.weights is not None:
        model.set_weights(network.weights)
    card = {
        "format": FORMAT,
        "family": network.name,
        "window": model.input_shape[2],
        "holidays": keeps_holidays(model),
        "extras": [series.name for series in network.extras],
        "output": "quantiles" if model.output_shape[2] == len(LEVELS) else "odds",
        "cutoff": None if network.cutoff is None else network.cutoff.date().isoformat(),
        "trained_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(network.seconds, 1),
        **tfjs_bundler.describe(model),
        **facts,
    }
    model.save(folder / KERAS_FILE)
    _check_reloads(folder / KERAS_FILE)
    if network.name == PRETRAINED:
        (folder / LITE_FILE).write_bytes(as_lite(model))
    (folder / "card.json").write_text(json.dumps(card, allow_nan=False))
    if not tfjs_bundler.available():
        log.warning("The model works in Python but is not exported, since %s.", tfjs_bundler.UNAVAILABLE)
        return
    try:
        with silenced():
            tfjs_bundler.write_bundle(model, folder, made_up_windows(model), card)
    except ValueError as error:
        log.warning("The model works in Python but could not be exported for the browser. %s", error)


def as_lite(model: keras.Model) -> bytes:
    """Given the graph alone, the converter freezes its weights. Given the model too, it loses them."""
    with silenced():
        graph = graph_of(model).run.get_concrete_function()  # type: ignore[attr-defined]
        return bytes(tf.lite.TFLiteConverter.from_concrete_functions([graph]).convert())


def made_up_windows(model: keras.Model) -> Floats:
    """Test inputs that give away nobody's prices: a full window, and a short one of closes alone."""
    _, channels, window = model.input_shape
    random = np.random.default_rng(0)
    bars: Floats = np.round(0.02 * random.standard_t(5, (2, channels, window)), 3)
    bars[:, HIGH], bars[:, LOW] = bars[:, :VOLUME].max(axis=1), bars[:, :VOLUME].min(axis=1)
    bars[:, OWN_CHANNELS::CHANNELS_PER_EXTRA] = 8 + bars[:, OWN_CHANNELS::CHANNELS_PER_EXTRA].cumsum(axis=2)
    bars[:, VOLUME::CHANNELS_PER_EXTRA] = 14 + 10 * bars[:, VOLUME::CHANNELS_PER_EXTRA]
    bars[1, np.arange(channels) != CLOSE] = MISSING
    bars[1, :, :-MIN_ROWS] = MISSING
    return bars


def _check_reloads(file: Path) -> None:
    try:
        load_model(file.read_bytes())
    except TickercastError as error:
        raise TickercastError(
            "This network could not be loaded again without running code from its file. "
            "Build the trunk from Keras's own layers and `keras.ops`, with no `Lambda`."
        ) from error
