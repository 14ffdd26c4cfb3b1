"""Whatever order things are done in, the home folder holds what its user believes that it holds.

For a longer search: `EXAMPLES=500 pytest tests/python/home/test_any_order.py`.
"""

import json
import os
import shutil
import tempfile
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import tickercast
from support import made_up_prices
from tickercast import TickercastError, library, registry
from tickercast.api import edit_store
from tickercast.ledger import storage
from tickercast.ledger.attribution import entries_of
from tickercast.prices import store
from tickercast.prices.earnings import EarningsDate
from tickercast.prices.options import ReadOptions
from tickercast.prices.store import earlier, saving
from tickercast.publishing.plan import SitePlan, load_plan, pinned
from tickercast.server.jobs import queue, records, tasks

START = pd.Timestamp.now().normalize() - pd.offsets.BDay(68)
COMPANIES = [made_up_prices(66, seed=seed, start=START).bars for seed in range(3)]

names = st.sampled_from(["AAA", "BBB", "aaa", "CCC"])
companies, lengths, picks = st.integers(0, 2), st.integers(62, 66), st.integers(0, 5)


class Held(NamedTuple):
    """What a user sees of a symbol's prices."""

    company: int
    rows: int
    earnings: tuple


def company_closing(day, close):
    [company] = (place for place, bars in enumerate(COMPANIES) if np.isclose(bars["close"][day], close))
    return company


def held(name):
    prices = store.load(name)
    company = company_closing(prices.dates[-1], prices.column("close")[-1])
    assert np.allclose(prices.bars, COMPANIES[company].head(len(prices))), "two companies' rows are mixed"
    return Held(company, len(prices), prices.security.earnings)


def belongings(name):
    """A symbol's models and recorded forecasts, whatever it is called."""
    models = [(version.card["seed"], version.is_current) for version in registry.versions(name)]
    return models, {(entry.family, entry.origin) for entry in entries_of(store.load(name))[0]}


def pick(items, place):
    return list(items)[place % len(items)]


has_symbols = precondition(lambda machine: store.symbols())


class HomeFolder(RuleBasedStateMachine):
    def __init__(self, monkeypatch):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        monkeypatch.setenv("TICKERCAST_HOME", str(self.folder / "home"))
        monkeypatch.setattr("tickercast.api.train._train", self.stand_in_training)
        self.seeds, self.past_states, self.unfinished_jobs = count(1), set(), []
        self.trained_on, self.recorded_for, self.leaky, self.chosen = {}, {}, set(), set()
        self.ticked_for = {}
        self.title, self.is_cancelled, self.is_leaky = None, False, False

    def teardown(self):
        shutil.rmtree(self.folder)

    def stand_in_training(self, job, **_):
        """The pretrained model under a family's name. Its seed tells it from every other version."""
        shipped, seed, prices = registry.shipped_version("pretrained"), next(self.seeds), job[0]
        self.trained_on[seed] = company_closing(prices.dates[-1], prices.column("close")[-1])
        self.leaky |= {seed} if self.is_leaky else set()
        leaks = {"mood": "It gives the future away."} if self.is_leaky else {}
        card = shipped.card | {"family": "gru", "seed": seed, "leaks": leaks, "scorecard": None}
        if self.is_cancelled:
            records.cancel(records.unfinished()[0].id)
        files = {
            file.name: file.read_bytes()
            for file in [*shipped.bundle_files(), shipped.folder / "model.tflite"]
        }
        return files | {"card.json": json.dumps(card).encode()}

    def bring(self, label, company, rows, **options):
        COMPANIES[company].head(rows).to_csv(file := self.folder / f"{label}.csv")
        [outcome] = library.import_files([file], ReadOptions(**options), replace=bool(options))
        return outcome

    def finished(self, number):
        queue.run_waiting("slow")
        job = records.find(number)
        assert "unexpected" not in job.message, records.lines(number)
        return job

    def on_site(self):
        """The companies that an update publishes, once nothing private or leaky is seen among them."""
        site = tickercast.update(retrain_after=0).site
        if site is None:
            return set()
        shown = {one["symbol"]: company_closing(one["last"], one["closes"][-1]) for one in site.symbols}
        assert set(shown.values()) <= self.chosen, "a company that was never chosen is published"
        for model in (model for model in site.models if model["symbol"]):
            seed = json.loads((site.folder / model["folder"] / "card.json").read_text())["seed"]
            assert (self.trained_on[seed], seed in self.leaky) == (shown[model["symbol"]], False)
        for symbol, company in shown.items():
            for entry in storage.entries(symbol):
                self.recorded_for.setdefault(entry.recorded_at, company)
        return set(shown.values())

    @initialize(is_in_use=st.booleans())
    def start(self, is_in_use):
        self.bring("AAA", 0, 62)
        self.bring("BBB", 1, 62)
        if is_in_use:
            self.train(0, leaky=False, cancel=False)
            self.train(1, leaky=False, cancel=True)
            self.publish({0}, cancel=False)

    @rule(label=names | st.just("download (7)"), company=companies, rows=lengths)
    def import_file(self, label, company, rows):
        before = {name: held(name) for name in store.symbols()}
        homes = {name: belongings(name) for name, one in before.items() if one.company == company}
        outcome = self.bring(label, company, rows)
        name = outcome.symbol.upper()
        if homes:
            assert held(name) == before[name]._replace(rows=max(rows, before[name].rows))
            assert (store.symbols(), belongings(name)) == (list(before), homes[name])
        elif label.upper() in before:
            assert (bool(outcome.error), held(name)) == (True, before[name])
        else:
            assert held(name) == (company, rows, ())

    @has_symbols
    @rule(place=picks, company=companies, rows=lengths)
    def replace(self, place, company, rows):
        name = store.entry(pick(store.symbols(), place)).symbol
        before, own = held(name), belongings(name)
        assert self.bring("other", company, rows, symbol=name.lower()).symbol == name
        assert held(name) == (company, rows, before.earnings)
        if company == before.company and rows >= before.rows:
            assert belongings(name) == own

    @has_symbols
    @rule(place=picks, new=names)
    def rename(self, place, new):
        name = pick(store.symbols(), place)
        if store.has(new) and new.upper() != name:
            with pytest.raises(TickercastError):
                edit_store.rename(name, new)
            return
        before, (models, forecasts) = (self.on_site(), held(name)), belongings(name)
        edit_store.rename(name, new)
        assert (self.on_site(), held(new)) == before
        # It may also find what it had the last time that it was stored under the new name.
        assert belongings(new)[0] == models or not models
        assert belongings(new)[1] >= forecasts

    @has_symbols
    @rule(place=picks, for_good=st.booleans())
    def remove(self, place, for_good):
        edit_store.remove([pick(store.symbols(), place)], for_good=for_good)

    @has_symbols
    @rule(place=picks, by_removing=st.booleans())
    def lose_and_restore(self, place, by_removing):
        name = pick(store.symbols(), place)
        before = self.on_site(), held(name), belongings(name)
        if by_removing:
            edit_store.remove([name])
        else:
            self.bring("wrong", (held(name).company + 1) % 3, 66, symbol=name)
            self.past_states.add(held(name))
        saving.undo(name)
        assert (self.on_site(), held(name), belongings(name)) == before

    @rule(name=names, place=picks)
    def undo(self, name, place):
        if copies := earlier.copies(name):
            restored = saving.undo(name, pick(copies, place).number).symbol
            assert held(restored) in self.past_states

    @has_symbols
    @rule(place=picks, day=st.sampled_from(["2024-02-01", "2024-05-01"]))
    def set_earnings(self, place, day):
        saving.set_earnings(name := pick(store.symbols(), place), [EarningsDate(day, day)])
        assert held(name).earnings == (EarningsDate(day, day),)

    @has_symbols
    @rule(place=picks, leaky=st.booleans(), cancel=st.booleans())
    def train(self, place, leaky, cancel):
        name, self.is_leaky, self.is_cancelled = pick(store.symbols(), place), leaky, cancel
        before = registry.current(name, "gru")
        choices = {"family": "gru", "symbols": [name], "extras": [], "resume": False, "promote": True}
        first, second = (queue.submit("Train", tasks.train, settings={}, **choices) for _ in "12")
        job, self.is_cancelled = self.finished(first), False
        assert first == second
        self.unfinished_jobs += [first] if job.state == "cancelled" else []
        if cancel or leaky:
            assert registry.current(name, "gru") == before
        elif before is None:
            assert registry.current(name, "gru") is not None

    @has_symbols
    @rule(place=picks, number=picks)
    def promote_or_roll_back(self, place, number):
        if versions := registry.versions(pick(store.symbols(), place)):
            version = pick(versions, number)
            if version.card["seed"] in self.leaky:
                with pytest.raises(TickercastError, match="future"):
                    registry.promote(version)
            else:
                registry.promote(version)
                assert [one for one in versions if one.is_current] == [version]

    @has_symbols
    @rule(places=st.sets(picks, min_size=1, max_size=2), cancel=st.booleans())
    def publish(self, places, cancel):
        ticked = sorted({pick(store.symbols(), place) for place in places})
        title, now = f"Site {next(self.seeds)}", datetime.now(UTC).isoformat(timespec="microseconds")
        plan = pinned(SitePlan(str(self.folder / "site"), ticked, title=title, chosen_on=now))
        number = queue.submit(title, tasks.publish, plan=asdict(plan))
        self.unfinished_jobs += [number] if cancel else []
        self.ticked_for[title] = {held(name).company for name in ticked}
        if cancel:
            records.cancel(number)
        elif self.finished(number).succeeded:
            self.title, self.chosen = title, self.ticked_for[title]
        assert cancel or self.on_site() == self.ticked_for[title]

    @precondition(lambda machine: machine.unfinished_jobs)
    @rule(place=picks)
    def retry(self, place):
        number = pick(self.unfinished_jobs, place)
        self.unfinished_jobs.remove(number)
        records.retry(number)
        job = self.finished(number)
        if job.kind == "publish" and job.succeeded:
            assert not self.title or int(self.title[5:]) < int(job.title[5:]), "newer choices are overwritten"
            self.title, self.chosen = job.title, self.ticked_for[job.title]
            self.on_site()
        assert load_plan().title == (self.title or SitePlan.title)

    @rule()
    def update(self):
        self.on_site()

    @invariant()
    def nothing_passes_to_another_company(self):
        for name in store.symbols():
            self.past_states.add(now := held(name))
            models, own = belongings(name)[0], entries_of(store.load(name))[0]
            assert {self.trained_on[seed] for seed, _ in models} <= {now.company}
            assert {self.recorded_for[entry.recorded_at] for entry in own} <= {now.company}
            assert not any(is_current and seed in self.leaky for seed, is_current in models)


def test_any_order_of_changes(monkeypatch):
    monkeypatch.setattr("tickercast.api.publish.built_files", lambda **_: iter([("index.html", b"")]))
    monkeypatch.setattr(os, "fsync", lambda _: None)
    limits = settings(
        max_examples=int(os.environ.get("EXAMPLES", "10")),
        stateful_step_count=25,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: HomeFolder(monkeypatch), settings=limits)
