"""The layers of the pretrained network of release 1."""

from tickercast.networks.legacy.pretrained_1 import habits, outputs, rhythm, summary

__all__ = ["habits", "outputs", "rhythm", "summary"]
