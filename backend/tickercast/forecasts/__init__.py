"""A model's inputs, its `Forecast`, and the answers that are drawn from it. Nothing here needs TensorFlow."""
