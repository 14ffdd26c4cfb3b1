"""The judge: baselines, scores and verdicts. It is handed predictors, so it never needs TensorFlow."""

from tickercast.judge.losses import pinball
from tickercast.judge.track_record import Comparison, compare, score_model, score_recorded

__all__ = ["Comparison", "compare", "pinball", "score_model", "score_recorded"]
