"""A bundle is a folder: `model.json` and its weights, `vectors.bin`, and `card.json`."""

import io
import json
import logging
import os
import tempfile
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from tfjs_bundler.fusion import unfuse_odd_biases
from tfjs_bundler.recurrence import refuse_keras_loops, with_plain_loops
from tfjs_bundler.sharing import share_repeats

TOLERANCE = 2e-5
"""Full precision stays ten times under this, and half precision goes over. Above 1 it is relative."""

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


def write_bundle(
    model: keras.Model, folder: Path, examples: Sequence[NDArray[Any]], card: dict[str, Any]
) -> None:
    """Convert a model, whose results on `examples`, an array for each input, become its test vectors.

    Several outputs are given as a dict, whose keys name them in the graph, and are stored in their order.
    """
    inputs = [np.asarray(example, "<f4") for example in examples]

    def call(network: keras.Model, *batches: Any) -> Any:
        return network(tf.nest.pack_sequence_as(model.input, batches), training=False)

    expected = [np.asarray(output, "<f4") for output in tf.nest.flatten(call(model, *inputs))]
    module = tf.Module()
    module.weights = [variable.value for variable in model.variables]
    signature = [tf.TensorSpec(tensor.shape, tf.float32, tensor.name) for tensor in model.inputs]
    plain = with_plain_loops(model)
    module.serve = tf.function(lambda *batches: call(plain, *batches), signature, autograph=False)
    graph = module.serve.get_concrete_function()
    refuse_keras_loops(graph.graph)
    for actual, wanted in zip(tf.nest.flatten(graph(*inputs)), expected, strict=True):
        if not (np.abs(actual - wanted) <= TOLERANCE * np.maximum(np.abs(wanted), 1)).all():
            raise ValueError("The graph to export does not give the model's own results.")
    _convert(module, graph, folder)
    converted = json.loads((folder / "model.json").read_text())
    unfuse_odd_biases(converted)
    if isinstance(graph.structured_outputs, dict):  # The converter keeps only the first one's name.
        found = {output["name"]: output for output in converted["signature"]["outputs"].values()}
        names = zip(sorted(graph.structured_outputs), graph.outputs, strict=True)
        converted["signature"]["outputs"] = {name: found[tensor.name] for name, tensor in names}
    share_repeats(converted, folder)
    # This prefix, on every node and on each use of it, is a third of the file.
    prefix = f"StatefulPartitionedCall/{model.name}/"
    (folder / "model.json").write_text(json.dumps(converted, separators=(",", ":")).replace(prefix, "m/"))
    (folder / "vectors.bin").write_bytes(b"".join(array.tobytes() for array in [*inputs, *expected]))
    vectors = {
        "file": "vectors.bin",
        "input_shape": inputs[0].shape,
        "output_shape": expected[0].shape,
        "tolerance": TOLERANCE,
    }
    (folder / "card.json").write_text(json.dumps(card | {"test_vectors": vectors}, allow_nan=False))


def _convert(module: tf.Module, graph: Any, folder: Path) -> None:
    # Without this, a package that the converter imports needs IPython, to show an advertisement.
    os.environ["TFDF_DISABLE_WELCOME_MESSAGE"] = "1"
    logging.getLogger("absl").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as saved, redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from tensorflowjs.converters import convert_tf_saved_model  # noqa: PLC0415 (TensorFlow)

        tf.saved_model.save(module, saved, signatures=graph)
        convert_tf_saved_model(saved, str(folder), control_flow_v2=True)
