import json
import subprocess
from dataclasses import replace
from datetime import UTC, datetime

import pandas as pd
import pytest

import tickercast
from fakes import chart, reply
from serving import COMMAND, eventually
from support import made_up_prices, run
from tickercast import registry
from tickercast.api.promote import (
    decision_on,
    promote_if_earned,
    promote_pooled_if_earned,
    promote_unless_worse,
)
from tickercast.api.train import Trained
from tickercast.prices import store
from tickercast.publishing.plan import SitePlan, save_plan


def listed(site):
    return {
        one["symbol"]: one["last"] for one in json.loads((site / "catalogue.json").read_text())["symbols"]
    }


def test_a_failed_fetch_keeps_the_last_prices_says_their_age_and_exits_non_zero(yahoo, tmp_path):
    for symbol in ("GOOD", "BAD"):
        yahoo.serve(made_up_prices(60, symbol))
    run("fetch", "GOOD", "BAD")
    yahoo.serve(made_up_prices(61, "GOOD"))
    yahoo.answer("BAD", "down", 503)

    result = run("update", "--to", tmp_path / "site")

    assert result.exit_code == 1
    assert "the last is from 2018-03-26" in result.stderr
    assert "years ago" in result.stderr
    assert listed(tmp_path / "site") == {"BAD": "2018-03-26", "GOOD": "2018-03-27"}


def test_update_follows_the_saved_plan_and_never_sends_out_a_removed_name(yahoo, tmp_path):
    for symbol in ("KEPT", "UNCHOSEN"):
        store.save(made_up_prices(60, symbol))
    save_plan(SitePlan(str(tmp_path / "site"), ["KEPT", "MYFUND"], title="Ours", opening="MYFUND"))

    result = run("update")

    assert (result.exit_code, "MYFUND is left out" in result.stderr) == (1, True)
    assert list(listed(tmp_path / "site")) == ["KEPT"]
    assert "<title>Ours" in (tmp_path / "site" / "index.html").read_text()
    assert yahoo.asked == []


def test_a_site_whose_symbols_are_all_gone_is_left_as_it_is(tmp_path):
    store.save(made_up_prices(60))
    save_plan(SitePlan(str(tmp_path / "site"), ["DEMO"]))
    assert run("update").exit_code == 0
    store.remove("DEMO")
    store.save(made_up_prices(60, "OTHER"), fetched_at=datetime.now(UTC))

    assert run("update").exit_code == 1
    assert list(listed(tmp_path / "site")) == ["DEMO"]


def test_naming_a_symbol_never_shrinks_the_saved_site(tmp_path):
    for symbol in ("ONE", "TWO"):
        store.save(made_up_prices(60, symbol))
    save_plan(SitePlan(str(tmp_path / "saved"), ["ONE", "TWO"], opening="TWO"))

    assert run("update", "ONE").exit_code == 0
    assert run("update", "ONE", "--to", tmp_path / "other").exit_code == 0

    assert [list(listed(tmp_path / name)) for name in ("saved", "other")] == [["ONE", "TWO"], ["ONE"]]


def test_an_empty_home_folder_never_puts_samples_in_place_of_a_site(tmp_path, monkeypatch):
    store.save(made_up_prices(60))
    run("update", "DEMO", "--to", tmp_path / "site")
    monkeypatch.setenv("TICKERCAST_HOME", str(tmp_path / "another"))

    result = run("update", "--to", tmp_path / "site")

    assert (result.exit_code, "holds no fetched symbol" in result.stderr) == (1, True)
    assert list(listed(tmp_path / "site")) == ["DEMO"]


def test_a_deleted_model_is_reported_and_keeps_no_prices_off_the_site(tmp_path):
    store.save(made_up_prices(60))
    save_plan(SitePlan(str(tmp_path / "site"), ["DEMO"], ["pretrained", "gru"]))

    result = run("update")

    assert (result.exit_code, "gru is left out" in result.stderr) == (1, True)
    assert list(listed(tmp_path / "site")) == ["DEMO"]


@pytest.mark.parametrize("slip", [{"symbols": "AAPL"}, {"update_at": "25:00"}, {"titel": ""}, {"format": 99}])
def test_a_slip_in_the_plan_is_named(home, slip):
    home.mkdir()
    (home / "plan.json").write_text(json.dumps({"format": 1} | slip))

    result = run("update")

    assert (result.exit_code, "plan.json" in result.stderr) == (1, True)


def test_two_updates_at_once_take_turns(yahoo, tmp_path):
    go_on, prices = [], made_up_prices(60)
    yahoo.answer("DEMO", lambda _: eventually(lambda: go_on) and reply(chart(prices)))
    command = [*COMMAND, "update", "DEMO", "--to", tmp_path / "site"]

    with subprocess.Popen(command) as first:
        eventually(lambda: yahoo.asked)
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as second:
            waiting, asked = second.stderr.readline(), len(yahoo.asked)
            go_on.append(True)
            second.communicate()

    assert ("Another update is running" in waiting, asked) == (True, 1)
    assert (first.returncode, second.returncode) == (0, 0)
    assert listed(tmp_path / "site") == {"DEMO": "2018-03-26"}


@pytest.mark.parametrize("order", [("walk", "pretrained"), ("pretrained", "walk")])
@pytest.mark.slow
def test_of_two_versions_the_one_with_the_lower_loss_ends_up_current(add_version, order):
    prices = made_up_prices(600)
    versions = {like: add_version("DEMO", like) for like in order}
    losses = {like: tickercast.backtest(prices, str(one.folder)).models[0] for like, one in versions.items()}

    decisions = [promote_if_earned(version, prices) for version in versions.values()]

    best = min(
        losses,
        key=lambda like: sum(h["range"]["loss"] / h["horizon"] ** 0.5 for h in losses[like]["horizons"]),
    )
    assert registry.current("DEMO", "gru") == versions[best]
    assert [decision.promoted for decision in decisions] == [True, best == order[1]]


@pytest.mark.parametrize(("origins", "promoted"), [(59, False), (60, True)])
@pytest.mark.slow
def test_promotion_needs_sixty_origins_that_neither_version_saw(admin, add_version, origins, promoted):
    prices = store.save(made_up_prices(300))
    registry.promote(add_version("DEMO", cutoff=str(prices.dates[-origins - 2].date())))
    contender = add_version("DEMO")

    job = admin.job("models/promote", symbol="DEMO", family="gru", number=2)

    assert contender.is_current == promoted
    assert ("60 days" if promoted else "there are 59") in job.message
    assert ("Promote anyway" in admin.get("/admin/models/compare?symbol=DEMO").text) != promoted


def test_a_version_that_cannot_be_compared_waits_for_a_decision(add_version):
    holder, contender = add_version("DEMO"), add_version("DEMO")
    registry.promote(holder)
    (holder.folder / "model.keras").unlink()

    promote_if_earned(contender, made_up_prices(300))

    assert holder.is_current
    assert "could not be compared" in decision_on(contender).reason


def test_a_version_trained_by_hand_has_the_benefit_of_the_doubt_but_no_more(add_version):
    prices = made_up_prices(60)
    cards = [{}, {}, {"leaks": {"next": "It is tomorrow's close."}}, {"without": "model.json"}]
    decisions = [promote_unless_worse(add_version("DEMO", **card), prices, ()).promoted for card in cards]
    assert (decisions, registry.current("DEMO", "gru").number) == ([True, True, False, False], 2)


def test_a_pooled_model_that_the_site_could_not_run_is_not_the_default(add_version):
    unexported = add_version("*", "pretrained", "pretrained", without="model.json")
    assert "It is not exported" in promote_pooled_if_earned(unexported, [made_up_prices(60)]).reason
    assert registry.pretrained().number == 0


def test_what_was_trained_never_stands_for_other_versions(add_version):
    trained = Trained({symbol: add_version(symbol) for symbol in ("AAA", "BBB")})
    registry.promote(trained["AAA"]), registry.promote(add_version("BBB"))
    with pytest.raises(tickercast.TickercastError, match="There is no model"):
        tickercast.forecast(made_up_prices(60, "BBB"), model=trained)
    registry.promote(trained["BBB"])
    assert str(trained) == "gru"


def test_what_was_trained_is_backtested_as_it_is(add_version):
    trained = Trained({"DEMO": add_version("DEMO", "pretrained")})
    assert tickercast.backtest(made_up_prices(150), trained).models[0]["model"] == "DEMO/gru@1"


def test_options_are_taken_as_python_programs_give_them(tmp_path):
    store.save(made_up_prices(60))
    done = tickercast.update("DEMO", folder=tmp_path / "site", models="pretrained", opening=None)
    assert (done.failures, done.site.families) == ([], "pretrained, walk")
    with pytest.raises(tickercast.TickercastError, match="retrain_after"):
        tickercast.update(retrain_after="20")


@pytest.mark.slow
def test_code_in_a_model_file_is_never_run(admin, add_version, tmp_path):
    import keras

    store.save(made_up_prices(300))
    marker, days = str(tmp_path / "ran"), keras.Input((4, 5))
    with_code = keras.Model(days, keras.layers.Lambda(lambda x: open(marker, "w").close() or x)(days))  # noqa: PTH123
    with_code.save(add_version("DEMO").folder / "model.keras")
    (tmp_path / "ran").unlink()

    job = admin.job("models/backtest?symbol=DEMO", model="gru@1")

    assert (job.state, "unexpected" in job.message, (tmp_path / "ran").exists()) == ("failed", False, False)


@pytest.mark.slow
def test_a_model_is_continued_once_it_is_due_and_not_again_after_a_roll_back():
    prices = made_up_prices(1320)
    store.save(prices.head(1300))
    [first] = tickercast.train("gru", "DEMO", units=(4,), window=8, epochs=1).values()

    store.save(prices.head(1319))
    assert tickercast.update().continued == []
    store.save(prices)
    [second] = tickercast.update().continued
    registry.promote(first)

    assert (second.card["continued"], pd.Timestamp(second.card["cutoff"])) == (True, prices.dates[-251])
    assert "on 249 days that neither saw" in decision_on(second).reason
    assert tickercast.update().continued == []


@pytest.mark.slow
def test_the_finder_a_classic_and_a_backtest_run_as_jobs(admin, add_version):
    store.save(made_up_prices(400))
    add_version("DEMO")
    small = {"family": "gru", "symbol": "DEMO", "units": "4", "window": "8"}

    finder = admin.job("training", action="find_rate", **small)
    classic = admin.job("training/classic", recipe="open-close", prices="DEMO", recipe_epochs=2)
    backtest = admin.job("models/backtest?symbol=DEMO", model=["gru@1", "garch"])

    assert [job.state for job in (finder, classic, backtest)] == ["done"] * 3
    assert f'value="{finder.result["suggestion"]}"' in admin.get(f"/admin/training?job={finder.id}").text
    assert admin.get(f"/admin/jobs/{classic.id}/picture").data.startswith(b"\x89PNG")
    assert [card["model"] for card in backtest.result["cards"]] == ["gru@1", "garch", "pretrained", "walk"]
    assert admin.send("models/backtest?symbol=DEMO", model="/tmp").status_code == 400


@pytest.mark.slow
def test_the_admin_trains_with_a_feature_and_pretrains_under_the_rule_for_promoting(
    admin, add_version, monkeypatch
):
    monkeypatch.setattr("tfjs_bundler.available", lambda: False)
    prices = made_up_prices(800)
    store.save(replace(prices, other_columns=prices.bars[["close"]].shift(-1).set_axis(["next"], axis=1)))
    small = {"family": "gru", "symbol": "DEMO", "units": "4", "window": "8", "epochs": "1", "promote": "y"}
    assert "it has next" in admin.send("training", features="rsi", **small).text

    trained = admin.job("training", features="next", **small)
    for page in (f"jobs/{trained.id}", "models/compare?symbol=DEMO"):
        assert "next is a likely leak" in admin.get(f"/admin/{page}").text
    assert registry.current("DEMO", "gru") is None

    registry.promote(add_version("*", "pretrained", "pretrained", without="model.json"))
    pooled = admin.job("training/pretrain", until="2019-06-28")
    assert "On days that neither saw, its loss was" in pooled.message
    assert registry.pretrained().number == (1 if "pretrained@2 was not promoted" in pooled.message else 2)


def test_a_crash_in_training_keeps_no_prices_off_the_site_and_shows_in_the_admin(
    admin, add_version, tmp_path, monkeypatch
):
    def crash(*arguments):
        raise MemoryError("no room for a tensor")

    store.save(made_up_prices(60))
    registry.promote(add_version("DEMO"))
    monkeypatch.setattr("tickercast.api.update.retraining._is_due", crash)

    assert run("update", "DEMO", "--to", tmp_path / "site", "--model", "pretrained").exit_code == 1
    assert list(listed(tmp_path / "site")) == ["DEMO"]
    assert "The last update failed" in admin.get("/admin/").text
    assert "no room for a tensor" in admin.get("/admin/publishing").text
    assert run("update", "--retrain-after", "0").exit_code == 0
    assert "The last update failed" not in admin.get("/admin/").text


def test_a_symbol_whose_source_has_gone_silent_is_named(yahoo, admin):
    yahoo.serve(made_up_prices(60))
    assert "DEMO has had no price since 2018-03-26" in run("update", "DEMO").stderr
    assert "The last update left something out" in admin.get("/admin/").text
    assert "DEMO has had no price since 2018-03-26" in admin.get("/admin/publishing").text
