"""The Keras networks. Importing this package starts TensorFlow, without its chatter."""

import os
from importlib.util import find_spec

from tickercast.support.errors import TickercastError
from tickercast.support.quiet import silenced

if find_spec("tensorflow") is None:
    raise TickercastError(
        "Training, and running a model that you trained, need TensorFlow. "
        'Add it on Python 3.11 or 3.12, from the project\'s folder: pip install ".[train]"'
    )

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
with silenced():
    import keras
    import tensorflow as tf

    tf.constant(0)  # Looking for devices is noisy too.
    tf.get_logger().setLevel("ERROR")

if keras.backend.backend() != "tensorflow":
    raise TickercastError(
        f"These networks need Keras's TensorFlow back end. Received: {keras.backend.backend()}. "
        "Set KERAS_BACKEND=tensorflow before Keras is imported."
    )
