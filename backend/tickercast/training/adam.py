"""Adam on TensorFlow's fused kernel. Keras's takes longer to trace than a small network takes to train."""

from collections.abc import Sequence

import keras
import tensorflow as tf

DECAYS, EPSILON = (0.9, 0.999), 1e-7
"""Keras's defaults."""
LARGEST_NORM = 1.0


class Adam:
    def __init__(self, weights: Sequence[keras.Variable]) -> None:
        self._weights = [weight.value for weight in weights]
        self._steps, self.rate = tf.Variable(0, dtype=tf.int64), tf.Variable(0.0)
        self._moments = [[tf.Variable(tf.zeros_like(weight)) for _ in DECAYS] for weight in self._weights]

    @property
    def variables(self) -> list[tf.Variable]:
        """The state, in the order of Keras's Adam, which is that of every stored `optimizer.npz`."""
        return [self._steps, self.rate, *tf.nest.flatten(self._moments)]

    def descend(self, tape: tf.GradientTape, loss: tf.Tensor) -> None:
        gradients = tape.gradient(loss, self._weights, unconnected_gradients="zero")
        gradients, _ = tf.clip_by_global_norm(gradients, LARGEST_NORM)
        steps = tf.cast(self._steps.assign_add(1), tf.float32)
        first, second = map(tf.constant, DECAYS)
        shared = {"beta1": first, "beta2": second, "beta1_power": first**steps, "beta2_power": second**steps}
        shared |= {"lr": self.rate.read_value(), "epsilon": tf.constant(EPSILON)}
        for weight, (mean, square), gradient in zip(self._weights, self._moments, gradients, strict=True):
            tf.raw_ops.ResourceApplyAdam(
                var=weight.handle, m=mean.handle, v=square.handle, grad=gradient, **shared
            )
