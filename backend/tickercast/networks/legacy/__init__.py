"""Layers that only the models stored by earlier releases need. Their Keras files name them: change none.

Nothing imports this package. `discovery` finds it, and importing it registers the layers.
"""

from tickercast.networks.legacy import pretrained_1

__all__ = ["pretrained_1"]
