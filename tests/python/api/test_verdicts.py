"""A small run of benchmarks/verdicts.py, on made-up stocks."""

import numpy as np

from support import made_up_prices
from verdicts import measure


def test_options_that_quantlib_prices_get_the_right_verdict_or_none():
    outcomes = measure((made_up_prices(750, seed=seed).column("close") for seed in range(16)), "walk")

    def of(words):
        return [outcome for check, each in outcomes.items() if words in check for outcome in each]

    assert (sum(of("called wrong")), len(of("called wrong"))) == (0, 64)
    assert (sum(of("opposite verdict")), len(of("opposite verdict"))) == (0, 64)
    assert np.mean(of("with a verdict, dividends on their days")) >= 0.9
    assert np.mean(of("right verdict, dividends on their days")) >= 0.9
    assert max(of("points of error")) < 0.3
