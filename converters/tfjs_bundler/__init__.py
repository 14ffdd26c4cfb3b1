"""A Keras model in, a TF.js bundle out, with test vectors by which a browser can check itself."""

from tfjs_bundler.bundle import UNAVAILABLE, available, describe, write_bundle

__all__ = ["UNAVAILABLE", "available", "describe", "write_bundle"]
