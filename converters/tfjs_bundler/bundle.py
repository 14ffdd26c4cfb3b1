"""A bundle is a folder: `model.json` and its weights, `vectors.bin`, and `card.json`."""

import io
import json
import logging
import os
import tempfile
import warnings
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from tfjs_bundler.fusion import unfuse_odd_biases
from tfjs_bundler.recurrence import plain_loops

TOLERANCE = 2e-5
"""Full precision stays ten times under this, and half precision goes over."""

UNAVAILABLE = "the tensorflowjs converter installs only on Linux x86-64 and macOS arm64"


def available() -> bool:
    return find_spec("tensorflowjs") is not None


def describe(model: keras.Model) -> dict[str, Any]:
    """The card's account of a model's layers, those of inner models included."""
    layers = []
    for layer in model.layers:
        if isinstance(layer, keras.Model):
            layers += describe(layer)["layers"][1:]
        else:
            shape, kind = list(tf.nest.flatten(layer.output)[0].shape), type(layer).__name__
            layers.append(
                {"name": layer.name, "type": kind, "shape": shape, "parameters": layer.count_params()}
            )
    return {"parameters": model.count_params(), "layers": layers}


def write_bundle(model: keras.Model, folder: Path, examples: NDArray[Any], card: dict[str, Any]) -> None:
    """Convert a model of one input and one output, whose results on `examples` become its test vectors."""
    examples = examples.astype("<f4")
    expected = np.asarray(model(examples), "<f4")
    module = tf.Module()
    module.weights = [variable.value for variable in model.variables]
    signature = [tf.TensorSpec(model.input_shape, tf.float32, model.inputs[0].name)]
    module.serve = tf.function(lambda batch: model(batch, training=False), signature, autograph=False)
    with plain_loops():
        graph = module.serve.get_concrete_function()
    if not np.abs(graph(examples) - expected).max() <= TOLERANCE:
        raise ValueError("The graph to export does not give the model's own results.")
    _convert(module, graph, folder)
    converted = json.loads((folder / "model.json").read_text())
    unfuse_odd_biases(converted)
    # This prefix, on every node and on each use of it, is a third of the file.
    prefix = f"StatefulPartitionedCall/{model.name}/"
    (folder / "model.json").write_text(json.dumps(converted).replace(prefix, "m/"))
    (folder / "vectors.bin").write_bytes(examples.tobytes() + expected.tobytes())
    vectors = {
        "file": "vectors.bin",
        "input_shape": examples.shape,
        "output_shape": expected.shape,
        "tolerance": TOLERANCE,
    }
    (folder / "card.json").write_text(json.dumps(card | {"test_vectors": vectors}, allow_nan=False))


def _convert(module: tf.Module, graph: Any, folder: Path) -> None:
    # Without this, a package that the converter imports needs IPython, to show an advertisement.
    os.environ["TFDF_DISABLE_WELCOME_MESSAGE"] = "1"
    logging.getLogger("absl").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as saved, redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from tensorflowjs.converters import convert_tf_saved_model

        tf.saved_model.save(module, saved, signatures=graph)
        convert_tf_saved_model(saved, str(folder), control_flow_v2=True)
