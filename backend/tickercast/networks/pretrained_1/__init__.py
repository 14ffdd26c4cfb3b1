"""The layers of the pooled models that release 1 stored. Their Keras files name them, so none may change."""

from tickercast.networks.pretrained_1 import habits, outputs, rhythm, summary

__all__ = ["habits", "outputs", "rhythm", "summary"]
