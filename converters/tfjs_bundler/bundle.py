"""A bundle is a folder: `model.json` and its weights, `vectors.bin`, and `card.json`."""

import gc
import io
import json
import logging
import os
import re
import sys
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
from google.protobuf.json_format import MessageToDict
from numpy.typing import NDArray
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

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
    if "tensorflowjs" in sys.modules:
        gc.collect()  # The last export left megabytes in cycles, which TensorFlow's large heap seldom frees.
    inputs = [np.asarray(example, "<f4") for example in examples]

    def call(network: keras.Model, *batches: Any) -> Any:
        return network(tf.nest.pack_sequence_as(model.input, batches), training=False)

    expected = [np.asarray(output, "<f4") for output in tf.nest.flatten(call(model, *inputs))]
    signature = [tf.TensorSpec(tensor.shape, tf.float32, tensor.name) for tensor in model.inputs]
    plain = with_plain_loops(model)
    serve = tf.function(lambda *batches: call(plain, *batches), signature, autograph=False)
    graph = serve.get_concrete_function()
    refuse_keras_loops(graph.graph)
    for actual, wanted in zip(tf.nest.flatten(graph(*inputs)), expected, strict=True):
        if not (np.abs(actual - wanted) <= TOLERANCE * np.maximum(np.abs(wanted), 1)).all():
            raise ValueError("The graph to export does not give the model's own results.")
    _convert(graph, folder)
    converted = json.loads((folder / "model.json").read_text())
    unfuse_odd_biases(converted)
    named = graph.structured_outputs
    outputs = sorted(named) if isinstance(named, dict) else ["output_0"]
    converted["signature"] = {
        "inputs": _ends([tensor.name for tensor in model.inputs], graph.inputs[: len(inputs)]),
        "outputs": _ends(outputs, graph.outputs),
    }
    share_repeats(converted, folder)
    # The model's name starts the name of every node, and each use of one.
    prefix = rf'(?<=["^]){re.escape(model.name)}/'
    (folder / "model.json").write_text(re.sub(prefix, "m/", json.dumps(converted, separators=(",", ":"))))
    (folder / "vectors.bin").write_bytes(b"".join(array.tobytes() for array in [*inputs, *expected]))
    vectors = {
        "file": "vectors.bin",
        "input_shape": inputs[0].shape,
        "output_shape": expected[0].shape,
        "tolerance": TOLERANCE,
    }
    (folder / "card.json").write_text(json.dumps(card | {"test_vectors": vectors}, allow_nan=False))


def _ends(names: Sequence[str], tensors: Sequence[tf.Tensor]) -> dict[str, Any]:
    """A signature's inputs or outputs. The converter names neither for a frozen graph."""
    infos = (
        tf.compat.v1.TensorInfo(
            name=one.name, dtype=one.dtype.as_datatype_enum, tensor_shape=one.shape.as_proto()
        )
        for one in tensors
    )
    return dict(zip(names, map(MessageToDict, infos), strict=True))


def _convert(graph: Any, folder: Path) -> None:
    """Freeze the graph here. By way of a SavedModel, the converter takes twice as long."""
    # Without this, a package that the converter imports needs IPython, to show an advertisement.
    os.environ["TFDF_DISABLE_WELCOME_MESSAGE"] = "1"
    logging.getLogger("absl").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch, redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from tensorflowjs.converters import tf_saved_model_conversion_v2 as converter  # noqa: PLC0415 (slow)

        frozen = convert_variables_to_constants_v2(graph, lower_control_flow=False, aggressive_inlining=True)
        file = tf.io.write_graph(frozen.graph, scratch, "frozen.pb", as_text=False)
        converter.convert_tf_frozen_model(file, ",".join(one.op.name for one in graph.outputs), str(folder))
