"""A family on top of the pretrained model."""

import numpy as np
import pytest

import tickercast
from support import made_up_prices, run, save_csv
from tickercast import registry
from tickercast.prices.earnings import EarningsDate
from tickercast.registry.predictors import open_version

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_converter")]
SMALL = {"units": (8,), "window": 5, "epochs": 4, "rate": 0.02}


def test_with_nothing_to_learn_it_is_the_pretrained_model_to_a_year_with_its_reports():
    prices = made_up_prices(1500)
    day = str((prices.dates[-1] + np.timedelta64(14, "D")).date())
    prices = prices.with_security(earnings=(EarningsDate(day, day, "before"),))
    trained = tickercast.train("lstm", prices, **SMALL)
    assert "on top of the pretrained model (pretrained@0)" in repr(trained)
    assert repr(trained).startswith("DEMO/lstm@1: It adds nothing to the pretrained model")
    assert len(trained.plot().axes) == 1, "there is no second forecast to draw"
    ours, theirs = (
        open_version(version).predict(prices, np.array([1499]))
        for version in (trained["DEMO"], registry.pretrained())
    )
    assert (ours.days, str(ours.big_days()[0].date)[:10]) == (365, day)
    np.testing.assert_allclose(ours.quantiles, theirs.quantiles, atol=1e-6)


def test_a_pattern_beats_the_pretrained_model_and_continuing_keeps_the_base():
    prices = made_up_prices(1500, momentum=0.5)
    first = tickercast.train("lstm", prices.head(1400), **SMALL)["DEMO"]
    second = tickercast.train("lstm", prices, resume=True, epochs=1)["DEMO"]
    for card in (first.card, second.card):
        next_day = card["against_pretrained"][0]
        assert (card["base"], card["horizons"][-1], next_day["verdict"]) == ("pretrained@0", 365, "better")
        assert next_day["loss"] < 0.95 * next_day["rival_loss"]


@pytest.mark.parametrize(("cutoff", "base"), [("2019-12-30", None), ("2019-12-31", "pretrained@0")])
def test_it_starts_from_the_filter_if_the_pretrained_model_saw_a_day_that_scores_it(cutoff, base):
    card = tickercast.train("lstm", made_up_prices(700), **SMALL, cutoff=cutoff)["DEMO"].card
    assert (card["base"], card["horizons"][-1]) == (base, 365 if base else 20)


@pytest.mark.parametrize(
    ("start", "says"), [("2019-10-01", "volatility filter"), ("2020-03-02", "pretrained@0")]
)
def test_a_backtest_says_where_a_family_starts_and_shows_the_pretrained_model(start, says):
    scorecard = tickercast.backtest(made_up_prices(900), "lstm", start=start, **SMALL)
    assert [card["model"] for card in scorecard.models] == ["lstm", "pretrained", "walk"]
    assert says in " ".join(scorecard.notes)


def test_a_model_that_is_worse_beyond_luck_becomes_current_only_when_told_to(tmp_path):
    file = save_csv(made_up_prices(1500, momentum=0.5), tmp_path)
    good = tickercast.train("lstm", file, **SMALL)["DEMO"]
    blind = ["train", "lstm", file, "--units", 8, "--window", 5, "--epochs", 1, "--rate", 1e-9]

    said = run(*blind).stderr
    assert ("DEMO/lstm@2 was not promoted. Its loss was" in said, "add --promote" in said) == (True, True)
    assert good.is_current
    run(*blind, "--promote")
    assert registry.current("DEMO", "lstm").number == 3
