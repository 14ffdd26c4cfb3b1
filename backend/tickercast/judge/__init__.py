"""The judge: baselines, scores and verdicts. It is handed predictors, so it never needs TensorFlow."""
