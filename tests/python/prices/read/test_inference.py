"""Columns under unknown headers are told by their numbers or asked about, and never guessed."""

import numpy as np
import pandas as pd

DAYS = pd.bdate_range("2024-01-01", periods=80, name="When")


def walk(seed, step=0.015, level=50):
    return level * np.exp(np.random.default_rng(seed).normal(0, step, len(DAYS)).cumsum())


def bars(seed):
    day = 50 * np.exp(np.random.default_rng(seed).normal(0, 0.003, (len(DAYS), 30)).cumsum()).reshape(-1, 30)
    day = day[:, 3:].round(2)
    volume = np.random.default_rng(seed).lognormal(12, 0.4, len(DAYS)).round()
    values = [day[:, 0], day.max(axis=1), day.min(axis=1), day[:, -1], volume]
    return dict(zip(["open", "high", "low", "close", "volume"], values, strict=True))


def saved(folder, name, columns):
    pd.DataFrame(columns, DAYS).round(2).to_csv(folder / f"{name}.csv")
    return folder / f"{name}.csv", {}


def test_bars_in_any_order_are_told_apart_and_named(agreed, tmp_path):
    orders = [np.random.default_rng(seed).permutation(list(bars(0))) for seed in range(20)]
    files = [
        {f"X{at}": bars(seed)[role] for at, role in enumerate(order)} for seed, order in enumerate(orders)
    ]
    outcomes = agreed([saved(tmp_path, seed, columns) for seed, columns in enumerate(files)])
    for seed, found in enumerate(outcomes):
        assert {role: found[role] for role in bars(seed)} == {r: list(v) for r, v in bars(seed).items()}
        assert f"close is X{list(orders[seed]).index('close')}" in found["messages"][0]


def test_what_only_looks_like_a_bar_is_not_taken_for_one(agreed, tmp_path):
    level, one = walk(0), bars(0)
    tables = {
        "yields": {f"{years}Y": level + years / 5 + walk(years, 0.001) - 50 for years in (3, 7, 2, 5)},
        "companies": {"Acme Inc": walk(1), "Bolt plc": walk(2, level=200)},
        "quotes": {"Geld": level - 0.02, "Brief": level + 0.02, "Mitte": level},
        "ends": {"Anfang": one["open"], "Ende": one["close"]},
        "no close": {"Open": one["open"], "High": one["high"], "Low": one["low"], "Foo": walk(3)},
    }
    yields, companies, *unclear = agreed([saved(tmp_path, name, columns) for name, columns in tables.items()])
    assert yields["symbols"] == list(tables["yields"])
    assert companies["symbols"] == list(tables["companies"])
    assert all("which column is the closing price" in found["error"] for found in unclear)
