"""Home folders as earlier releases left them. If one stops opening, mend the code and never the folder."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import tickercast
from support import made_up_prices, run
from tickercast import registry
from tickercast.api.promote import decision_on
from tickercast.api.update import last_update
from tickercast.ledger import public_record, storage
from tickercast.prices import store
from tickercast.prices.earnings import EarningsDate
from tickercast.publishing.plan import SitePlan, load_plan
from tickercast.server.jobs import records

STORED = sorted((Path(__file__).parents[2] / "cases").glob("format-*"))

since_format_2 = pytest.mark.parametrize("stored", STORED[1:], ids=lambda folder: folder.name, indirect=True)


@pytest.fixture(params=STORED, ids=lambda folder: folder.name, autouse=True)
def stored(request, home):
    shutil.copytree(request.param / "home", home)
    return request.param


def test_prices_keep_their_rows_and_where_they_came_from():
    assert [
        (entry.symbol, entry.rows, entry.source, bool(entry.fetched_at)) for entry in store.listing()
    ] == [
        ("DEMO", 206, "yahoo", True),
        ("OWN.B", 40, "OWN.B.csv", False),
    ]
    assert store.load("OWN.B").bars.to_numpy() == pytest.approx(made_up_prices(40, seed=1).bars.to_numpy())


@since_format_2
def test_earnings_dates_and_the_copy_to_go_back_to_are_kept(stored):
    assert store.load("OWN.B").security.earnings == (EarningsDate("2018-03-15", "2018-03-15"),)
    assert run("undo", "OWN.B").exit_code == 0
    assert store.load("OWN.B").bars.to_numpy() == pytest.approx(made_up_prices(30, seed=2).bars.to_numpy())


@since_format_2
def test_the_ledger_keeps_each_forecast_s_own_horizons(stored):
    first = next(entry for entry in storage.entries("DEMO") if entry.family == "pretrained")
    assert first.horizons[-1] >= 250
    assert first.outputs.shape == (len(first.horizons), 15)


@pytest.mark.slow
def test_the_model_is_still_current_and_gives_its_forecast(stored):
    version = registry.find("gru", "DEMO")
    assert (version.number, decision_on(version).promoted) == (1, True)

    made = tickercast.forecast(store.load("DEMO"), "gru").to_frame().astype({"origin": str, "date": str})
    expected = pd.read_csv(stored / "forecast.csv", dtype={"dividends": float})
    # Later releases add columns at the end.
    pd.testing.assert_frame_equal(made.iloc[:, : expected.shape[1]], expected, atol=1e-4)


@pytest.mark.slow
def test_the_model_can_be_continued(monkeypatch):
    monkeypatch.setattr("tfjs_bundler.available", lambda: False)
    [version] = tickercast.train("gru", store.load("DEMO"), resume=True, epochs=1).values()
    assert (version.number, version.card["continued"], version.card["settings"]["units"]) == (2, True, [4])


def test_the_ledger_scores_as_it_did(stored):
    def figures(standings):
        return pd.json_normalize(standings, "horizons", ["model", "since", "recorded"])

    expected = json.loads((stored / "standings.json").read_text())
    assert storage.standings() == expected
    pd.testing.assert_frame_equal(figures(public_record(store.load("DEMO"))), figures(expected))


def test_jobs_keep_their_results_and_their_logs():
    job = records.find(1)
    assert (job.kind, job.state, job.result["versions"]["DEMO"]["number"]) == ("train", "done", 1)
    assert records.lines(records.recent()[0].id)[-1][1].startswith(
        ("DEMO/gru@1 was promoted", "DEMO: 200 rows")
    )


def test_the_plan_is_read_and_its_site_can_be_published(tmp_path):
    assert load_plan() == SitePlan("~/site", ["DEMO"], title="Stored", retrain_after=0, update_at="22:30")
    assert "pretrained, walk, gru" in run("publish", tmp_path / "site", "DEMO").stdout


def test_the_last_update_is_remembered():
    assert last_update.load().summary.endswith("published to site.")
