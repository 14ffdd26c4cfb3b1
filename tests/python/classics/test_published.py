"""The figures of docs/classics.md that don't depend on how long a classic trains."""

import pytest

import tickercast

pytestmark = pytest.mark.slow

QUICK = {"epochs": 1, "units": (2, 2)}


@pytest.fixture
def reproduce(market_data):
    def on(family, *symbols, extras=(), **options):
        files, series = (
            [market_data / "classics" / f"{name}.csv" for name in names] for names in (symbols, extras)
        )
        return tickercast.reproduce(family, files, series, **options).to_dict()

    return on


def test_conv_lstm_has_its_baseline_and_the_product_matches_it_from_210_rows(reproduce):
    made = reproduce("conv-lstm", "TSLA", product=True, **QUICK)
    assert [round(made["baseline"][name], 2) for name in ("mae", "rmse")] == [33.83, 43.21]
    assert made["product"]["mae"] < 1.05 * made["baseline"]["mae"]


def test_lstm_has_its_baseline(reproduce):
    made = reproduce("lstm", "AMZN", epochs=1, units=(2,))
    assert [round(made["baseline"][name], 2) for name in ("mae", "rmse")] == [8.35, 12.36]


def test_seq2seq_has_its_baselines(reproduce):
    made = reproduce("seq2seq", "PETR4", "VALE3", "ITUB4", "BBDC4", "ABEV3", epochs=1, units=(2,))
    assert [round(each["baseline"]["mape"], 2) for each in made["symbols"].values()] == [
        8.3,
        2.72,
        2.53,
        1.52,
        4.1,
    ]


def test_direction_does_no_better_than_always_flat(reproduce):
    made = reproduce("direction", "AAPL", extras=["GSPC"])
    assert round(made["baseline"]["accuracy"], 1) == 56.6
    assert made["model"]["accuracy"] == pytest.approx(56.6, abs=4)
    assert made["control"]["accuracy"] == pytest.approx(33.3, abs=4)


def test_open_close_has_its_least_squares_line(reproduce):
    made = reproduce("open-close", "ICICIBANK", epochs=1)["symbols"]["ICICIBANK"]
    assert [round(made[name], 6) for name in ("slope", "intercept")] == [0.998734, 0.135418]
    assert [round(made[name]["rmse"], 3) for name in ("baseline", "open")] == [14.908, 14.926]
