"""Starting weights that depend on the seed alone.

Keras seeds its layers from Python's one generator, which other threads, such as Dask's, draw from too.
"""

from random import Random
from typing import Any

import keras

_LARGEST_SEED = 2**31 - 1


def reseeded(model: keras.Model, seed: int) -> keras.Model:
    """The same network, with every seed that its layers left open drawn from `seed`."""
    random = Random(seed)

    def with_seeds(config: Any) -> Any:
        if not isinstance(config, dict):
            return config
        return {
            key: random.randint(1, _LARGEST_SEED) if key == "seed" and value is None else with_seeds(value)
            for key, value in config.items()
        }

    def rebuilt(layer: keras.Operation) -> keras.Operation:
        if not isinstance(layer, keras.Layer):
            return layer
        config = layer.get_config()
        seeded = with_seeds(config)
        return layer if seeded == config else type(layer).from_config(seeded)

    return keras.models.clone_model(model, clone_function=rebuilt, recursive=True)
