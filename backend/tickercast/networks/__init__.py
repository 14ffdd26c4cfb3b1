"""The Keras networks. Importing this package starts TensorFlow, without its chatter."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def silenced() -> Iterator[None]:
    """TensorFlow's C++ side ignores its own log level, so the descriptor itself is diverted."""
    standard_error = os.dup(2)
    with Path(os.devnull).open("wb") as sink:
        os.dup2(sink.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(standard_error, 2)
        os.close(standard_error)


os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
with silenced():
    import tensorflow as tf

    tf.constant(0)  # Looking for devices is noisy too.
    tf.get_logger().setLevel("ERROR")
