"""One dense unit that learns the close from the same day's open, beside the exact least-squares line."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import keras
import numpy as np
import pandas as pd

from tickercast.classics import charts
from tickercast.classics.experiment import Experiment, Scale
from tickercast.classics.run import ACTUAL, BASELINE, MODEL, RecipeRun, Score
from tickercast.classics.training import Learner, train
from tickercast.support.arrays import Floats
from tickercast.support.errors import TickercastError


def run(experiment: Experiment) -> RecipeRun:
    """Run the recipe on quoted prices, since adjusting them would change the fitted line."""
    if experiment.extras or experiment.settings.units or experiment.settings.window or experiment.product:
        raise TickercastError(
            "open-close is one unit on one input, so it takes no `units`, `window`, `extras` or `product`."
        )
    bars = experiment.prices.bars.dropna(subset="open")
    if bars["open"].nunique() < 2:
        raise TickercastError(
            f"open-close needs opening prices that vary, and {experiment.prices.symbol} has none."
        )
    experiment = replace(experiment, prices=replace(experiment.prices, bars=bars))
    opens, closes = bars["open"].to_numpy(), bars["close"].to_numpy()
    training, test = experiment.split_at_random(np.arange(len(bars)), test_share=0.5, days=0)
    open_scale, close_scale = Scale.min_max(opens, lowest=0), Scale.min_max(closes, lowest=0)
    inputs, targets = open_scale.apply(opens)[:, None], close_scale.apply(closes)[:, None]

    keras.utils.set_random_seed(experiment.settings.seed)
    learner = Learner(
        keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)]),
        keras.optimizers.SGD(experiment.settings.rate),
        keras.losses.MeanSquaredError(),
        batch=32,
        inputs=[inputs[training]],
        targets=targets[training],
    )
    outputs, curve = train("open-close", experiment, learner, (inputs[test], targets[test]))

    slope, intercept = np.polyfit(opens, closes, 1).tolist()
    tested = bars.iloc[test]
    predictions = pd.DataFrame(
        {"open": tested["open"], ACTUAL: tested["close"], MODEL: close_scale.undo(outputs[:, 0])}
    )
    predictions[BASELINE] = slope * tested["open"] + intercept
    scores = {
        MODEL: Score.of_prices("Classic open-close", predictions[MODEL], tested["close"]),
        BASELINE: Score.of_prices("Least squares, all rows", slope * bars["open"] + intercept, bars["close"]),
        "open": Score.of_prices("Close = open, all rows", bars["open"], bars["close"]),
        "open_on_test_rows": Score.of_prices("Close = open, test rows", tested["open"], tested["close"]),
    }
    below = (predictions[MODEL] < tested["open"]).mean()
    notes = [
        f"The classic puts {below:.0%} of the closes below their open.",
        *_explain(slope, intercept, opens),
    ]
    drawn = [partial(charts.close_less_open, predictions), partial(charts.losses, [curve])]
    return RecipeRun(scores, predictions, [curve], drawn, notes, {"slope": slope, "intercept": intercept})


def _explain(slope: float, intercept: float, opens: Floats) -> Iterator[str]:
    yield f"Least squares has slope {slope:.6f} and intercept {intercept:.6f}."
    if not np.isclose(slope, 1, rtol=1e-9) and (crossing := intercept / (1 - slope)) > 0:
        yield (
            f"That line crosses close = open at {crossing:,.{1 if crossing > 10 else 4}f}, so it predicts a "
            f"{'fall' if slope < 1 else 'rise'} for the {np.mean(opens > crossing):.0%} of opens above that."
        )
