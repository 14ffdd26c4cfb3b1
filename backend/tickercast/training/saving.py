"""A model's folder: the Keras file for Python, and the bundle with its card for the browser."""

import json
import logging
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

import tfjs_bundler
from tickercast.families import FAMILIES
from tickercast.forecasts.contract import MIN_ROWS, MISSING
from tickercast.forecasts.inputs import ModelInputs
from tickercast.forecasts.signature import WEEKDAYS
from tickercast.forecasts.windows import CHANNELS_PER_EXTRA, CLOSE, HIGH, LOW, OWN_CHANNELS, VOLUME
from tickercast.networks.network import Network, graph_of, load_model, signature_of
from tickercast.prices.earnings import EarningsDate
from tickercast.prices.prices import COLUMNS, Prices
from tickercast.registry import KERAS_FILE, LITE_FILE, PRETRAINED
from tickercast.registry.card import FORMAT
from tickercast.support.arrays import Floats
from tickercast.support.errors import TickercastError
from tickercast.support.quiet import silenced

QUARTER = 65
"""In weekdays."""

log = logging.getLogger(__name__)


def save(network: Network, folder: Path, facts: dict[str, Any]) -> None:
    """Fill an empty folder. `facts` are the card's entries that only the caller knows."""
    model = network.model
    if network.weights is not None:
        model.set_weights(network.weights)
    signature = signature_of(model)
    card = {
        "format": FORMAT,
        "family": network.name,
        **signature,
        "window": model.inputs[0].shape[2],
        "holidays": WEEKDAYS in signature["inputs"],
        "extras": [series.name for series in network.extras],
        "lags": [series.lag for series in network.extras],
        **({"features": list(network.features)} if network.features else {}),
        "cutoff": None if network.cutoff is None else network.cutoff.date().isoformat(),
        "trained_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(network.seconds, 1),
        **tfjs_bundler.describe(model),
        **facts,
    }
    model.save(folder / KERAS_FILE)
    if network.name not in FAMILIES:
        _check_reloads(folder / KERAS_FILE)
    if network.name == PRETRAINED:
        (folder / LITE_FILE).write_bytes(as_lite(model))
    (folder / "card.json").write_text(json.dumps(card, allow_nan=False))
    if not tfjs_bundler.available():
        log.warning("The model works in Python but is not exported, since %s.", tfjs_bundler.UNAVAILABLE)
        return
    try:
        with silenced():
            tfjs_bundler.write_bundle(model, folder, made_up_inputs(model), card)
    except ValueError as error:
        log.warning("The model works in Python but could not be exported for the browser. %s", error)


def as_lite(model: keras.Model) -> bytes:
    """Given the graph alone, the converter freezes its weights. Given the model too, it loses them."""
    logging.getLogger("absl").setLevel(logging.ERROR)  # Or it warns of that choice.
    with silenced():
        graph = graph_of(model).run.get_concrete_function()  # type: ignore[attr-defined]
        return bytes(tf.lite.TFLiteConverter.from_concrete_functions([graph]).convert())


def made_up_inputs(model: keras.Model) -> list[Floats]:
    """Test inputs that give away nobody's prices. The first has report dates, and the second none."""
    shapes = signature_of(model)["inputs"]
    channels, window = next(iter(shapes.values()))
    days = pd.bdate_range("2015-01-01", periods=window + QUARTER, name="date")
    reports = [EarningsDate(day, day, "after") for day in days[::-QUARTER][::-1].strftime("%Y-%m-%d")]
    quiet = Prices("", pd.DataFrame(1.0, days, COLUMNS))
    origin = np.array([len(days) - 10])
    both = [
        ModelInputs(prices, shapes).at(origin)
        for prices in (quiet.with_security(earnings=tuple(reports)), quiet)
    ]
    others = [np.concatenate([inputs[name] for inputs in both]) for name in list(shapes)[1:]]
    return [_made_up_windows(channels, window), *others]


def _made_up_windows(channels: int, window: int) -> Floats:
    """A full window, and a short one of closes alone."""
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
