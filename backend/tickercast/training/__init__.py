"""Fitting networks and writing them out."""

import tickercast.networks  # noqa: F401  (starts TensorFlow quietly, before any module here imports it)
