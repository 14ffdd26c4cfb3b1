"""The Keras networks. Importing this package starts TensorFlow, without its chatter."""

import gc
import os

from tickercast.support.quiet import silenced

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
with silenced():
    gc.disable()  # The import makes a million lasting objects, and sweeping them takes a quarter of its time.
    try:
        import tensorflow as tf
    finally:
        gc.freeze()
        gc.enable()

    tf.constant(0)  # Looking for devices is noisy too.
    tf.get_logger().setLevel("ERROR")
