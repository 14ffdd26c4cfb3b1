"""The judge: baselines, scores and verdicts. It is handed predictors, so it never needs TensorFlow."""

from tickercast.scoring.losses import pinball
from tickercast.scoring.track_record import Comparison, compare, score_model, score_recorded

__all__ = ["Comparison", "compare", "pinball", "score_model", "score_recorded"]
