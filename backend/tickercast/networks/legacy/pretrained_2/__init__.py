"""The layers of the pretrained network of release 2, which the families trained on it also hold."""

from tickercast.networks.legacy.pretrained_2 import fan, history, reports, spreads

__all__ = ["fan", "history", "reports", "spreads"]
