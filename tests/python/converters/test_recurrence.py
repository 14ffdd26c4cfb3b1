"""Exports step recurrent cells plainly, and must give what Keras's own loop gives."""

import numpy as np
import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def keras():
    from tickercast.networks import keras

    return keras


def test_every_kind_of_recurrent_layer_gives_the_same_results_when_stepped(keras):
    from tfjs_bundler.recurrence import with_plain_loops

    layers, days = keras.layers, keras.Input((5, 3))
    steps, *states = layers.LSTM(4, return_sequences=True, return_state=True)(days)
    steps = layers.LSTM(4, return_sequences=True, go_backwards=True)(steps, initial_state=states)
    steps = layers.Bidirectional(layers.GRU(3, return_sequences=True))(steps)
    last = layers.Bidirectional(layers.SimpleRNN(2), merge_mode="ave")(steps)
    outer = keras.Input((5, 3))
    model = keras.Model(outer, 2 * keras.Model(days, last)(outer))
    batch = np.random.default_rng(0).normal(size=(6, 5, 3)).astype("float32")

    np.testing.assert_allclose(with_plain_loops(model)(batch), model(batch), atol=1e-6)


def test_a_loop_that_no_browser_could_run_is_refused(keras, tmp_path):
    from tfjs_bundler import write_bundle

    weeks = keras.Input((2, 5, 3), name="weeks")
    model = keras.Model(weeks, keras.layers.TimeDistributed(keras.layers.GRU(2))(weeks))

    with pytest.raises(ValueError, match="inside another layer"):
        write_bundle(model, tmp_path, [np.ones((2, 2, 5, 3))], {})
