"""The Models pages: which version is current, and what its card says of that."""

import pytest
from bs4 import BeautifulSoup

from support import made_up_prices
from tickercast import registry
from tickercast.api import example
from tickercast.api.promote import promote_if_earned
from tickercast.prices import store
from tickercast.server.jobs import records
from tickercast.server.jobs.run import RunningJob

GRU = {"symbol": "DEMO", "family": "gru"}


def card_of(admin, name):
    page = BeautifulSoup(admin.get("/admin/models/compare?symbol=DEMO").text, "lxml")
    return page.find("article", attrs={"aria-label": name})


def test_versions_are_rolled_back_and_deleted(admin, add_version):
    first, second = add_version("DEMO"), add_version("DEMO")
    registry.promote(second)
    assert "Roll back" in card_of(admin, "gru@1").text

    admin.send("models/choose", number=1, **GRU)
    admin.send("models/delete", number=2, **GRU)

    assert registry.versions() == [first]
    assert first.is_current


def test_a_first_version_with_a_likely_leak_is_not_promoted_unasked(admin, add_version):
    store.save(made_up_prices(60))
    leaky = add_version("DEMO", leaks={"next": "It is tomorrow's close."})
    assert "give the future away" in admin.job("models/promote", number=1, **GRU).message
    assert not leaky.is_current


def test_a_card_says_how_its_version_stands_today(admin, add_version):
    prices = store.save(made_up_prices(60))
    decisions = [promote_if_earned(add_version("DEMO"), prices).promoted for _ in range(2)]
    assert decisions == [True, False]
    assert "Promoted." in card_of(admin, "gru@1").text
    assert "Not promoted." in card_of(admin, "gru@2").text

    admin.send("models/choose", number=2, **GRU)

    assert card_of(admin, "gru@1").strong.text.startswith("No longer current.")
    assert card_of(admin, "gru@2").strong.text.startswith("Made current by hand")


def test_deleting_the_current_version_warns_and_can_be_undone(admin, add_version):
    registry.promote(version := add_version("DEMO"))
    assert "leaves the site" in card_of(admin, "gru@1").select_one("[data-confirm]")["data-confirm"]

    assert "leaves the site" in admin.send("models/delete", number=1, **GRU).text
    assert registry.versions() == []
    assert "compare?symbol=DEMO" in admin.get("/admin/models").text

    assert "current again" in admin.send("models/restore", number=1, **GRU).text
    assert registry.current("DEMO", "gru") == version
    assert admin.send("models/restore", number=1, **GRU).status_code == 404


@pytest.mark.slow
def test_a_fresh_start_takes_nothing_from_a_cancelled_run_and_leaves_it_to_be_retried(admin, monkeypatch):
    store.save(made_up_prices(400))
    asked, step = {"units": "4", "window": 5, "promote": "on", **GRU}, RunningJob.step

    def cancelling_after_three_epochs(run, label, done, total):
        if (run.number, done) == (1, 3):
            records.cancel(1)
        step(run, label, done, total)

    monkeypatch.setattr("tickercast.server.jobs.run.SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(RunningJob, "step", cancelling_after_three_epochs)
    assert admin.job("training", epochs=20, **asked).state == "cancelled"

    fresh = admin.job("training", epochs=2, **asked)

    assert [epoch for epoch, *_ in fresh.result["curve"]] == [1, 2]
    assert len(registry.current("DEMO", "gru").card["history"]["loss"]) == 2

    epochs = []
    monkeypatch.setattr(RunningJob, "step", step)
    monkeypatch.setattr(
        "tickercast.server.jobs.tasks._drawing", lambda run: lambda epoch, *_: epochs.append(epoch)
    )
    assert admin.job("jobs/1/retry").state == "done"
    assert epochs[0] >= 3


@pytest.mark.slow
def test_one_press_runs_an_example_that_wins_on_real_prices_and_draws_both_forecasts(admin, monkeypatch):
    monkeypatch.setattr("tfjs_bundler.available", lambda: False)
    job = admin.job("training/example")
    page = BeautifulSoup(admin.get(f"/admin/jobs/{job.id}").text, "lxml")
    assert page.select_one(".notice.good").text.startswith("It beats the pretrained model")
    assert "Pretrained" in admin.get(page.select_one("figure img")["src"]).text
    assert not store.listing()[0].is_chosen, "it must not reach the user's site unasked"


def test_a_model_that_adds_nothing_is_called_that_and_nothing_on_its_card_is_green(admin, add_version):
    evidence = [{"part": "reversion", "gain": -0.01, "z_score": -1.0, "kept": 0.0}]
    version = add_version("DEMO", base="pretrained@0", against_pretrained=[], evidence=evidence)
    promote_if_earned(version, store.save(made_up_prices(60)))
    card = card_of(admin, "gru@1")
    assert card.strong.text == "It adds nothing to the pretrained model:"
    assert "none kept. On held-out rows it raised the loss by 1.00%" in card.text
    assert not card.select(".notice.good")


@pytest.mark.parametrize(
    ("card", "is_green"),
    [
        ({}, True),
        (
            {"base": "pretrained@0", "evidence": [{"part": "drift", "gain": 0, "z_score": 0, "kept": 0}]},
            False,
        ),
        ({"leaks": {"next": "It is tomorrow's close."}}, False),
    ],
)
def test_a_win_over_the_walk_is_green_only_where_the_model_earned_it(admin, add_version, card, is_green):
    add_version("DEMO", scorecard=registry.pretrained().card["scorecard"], against_pretrained=[], **card)
    row = BeautifulSoup(admin.get("/admin/models").text, "lxml").select("tbody tr")[-1]

    for shown in (row, card_of(admin, "gru@1")):
        assert "Better" in shown.text
        assert bool(shown.select(".good")) == is_green


def test_a_backtest_starts_with_only_the_versions_that_it_can_score_ticked(admin, add_version):
    scorecard = registry.pretrained().card["scorecard"]
    add_version("DEMO", scorecard=scorecard)
    add_version("DEMO", scorecard=None)
    add_version("DEMO", scorecard=scorecard, leaks={"next": "It is tomorrow's close."})

    page = BeautifulSoup(admin.get("/admin/models/compare?symbol=DEMO").text, "lxml")
    assert [box["value"] for box in page.select("[name=model][checked]")] == ["gru@1", "pretrained", "garch"]


def test_a_backtest_shows_its_notes_beside_its_verdicts_and_leads_back_even_if_it_fails(admin, add_version):
    store.save(made_up_prices(400))
    add_version("DEMO", features=["rsi"])
    scored, failed = (admin.job("models/backtest?symbol=DEMO", model=name) for name in ("garch", "gru@1"))
    assert (scored.state, failed.state) == ("done", "failed")
    records.change(scored.id, ("done",), result=scored.result | {"remarks": ["Judged alone, it wins."]})

    pages = [BeautifulSoup(admin.get(f"/admin/jobs/{job.id}").text, "lxml") for job in (scored, failed)]
    assert "remarks" in scored.result
    assert "Judged alone" in pages[0].table.find_parent("section").text
    assert all(page.find("a", string="Back to the models") for page in pages)


def test_the_train_page_states_the_cutoff_that_the_example_uses(admin):
    assert example.CUTOFF in admin.get("/admin/training").text
