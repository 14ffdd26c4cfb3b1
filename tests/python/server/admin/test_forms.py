"""Every form, found on its page and sent as a browser would, with every field filled in."""

import inspect
import io
import re
import shutil
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from bs4 import BeautifulSoup

from support import made_up_prices
from tickercast import registry
from tickercast.prices import store
from tickercast.prices.earnings_input import parse_earnings
from tickercast.prices.store import saving
from tickercast.server.admin.wording import FIELDS, PHRASES
from tickercast.server.jobs import records, tasks

PAGES = (
    *("", "symbol?symbol=DEMO", "symbol?symbol=OWN", "training", "models", "models/compare?symbol=DEMO"),
    *("judge", "publishing", "ledger", "jobs"),
)
TYPED = {
    "q": "demo",
    "symbols": "demo",
    "name": "OWN",
    "date_column": "1",
    "close_column": "close",
    "encoding": "utf-8",
    "currency": "GBp",
    "lot": "100",
    "epochs": "1",
    "rate": "0,01",
    "units": "3, 2",
    "window": "4",
    "seed": "7",
    "cutoff": "2019-03-01",
    "extra": "OWN",
    "features": "mood",
    "until": "2019-03-01",
    "pooled_epochs": "1",
    "prices": "DEMO",
    "recipe_epochs": "2",
    "horizons": "1, 5",
    "start": "2019-03-04",
    "title": "Ours",
    "opening": "demo",
    "stock_data": "off",
    "time": "21:15",
    "rows": "5",
    "day": "2019-07-22",
    "latest": "2019-07-26",
    "new_name": "MINE",
}
"""What is typed in each field, by its name. A new field fails the test until it is listed."""


@pytest.fixture(autouse=True)
def _home_with_something_on_every_page(add_version):
    demo = made_up_prices(400)
    store.save(
        replace(demo, other_columns=demo.bars[["volume"]].set_axis(["mood"], axis=1)),
        fetched_at=datetime.now(UTC),
    )
    store.save(made_up_prices(400, "OWN", seed=1))
    saving.set_earnings("DEMO", parse_earnings("2019-04-25"))
    saving.remove(store.save(made_up_prices(60, "GONE")).symbol)
    _, current, _, deleted = (add_version("DEMO") for _ in range(4))
    registry.promote(current)
    registry.delete(deleted)


def page_at(admin, path):
    reply = admin.get(f"/admin/{path}")
    assert reply.status_code == 200, reply.text
    return BeautifulSoup(reply.text, "lxml")


def filled_in(form, **typed):
    """Every box is ticked, and of each choice the last is taken."""
    fields = {}
    for field in form.select("input[name], select, textarea"):
        name, kind = field["name"], field.get("type")
        if name in typed:
            fields[name] = typed[name]
        elif field.name == "select":
            fields[name] = field("option")[-1]["value"]
        elif kind == "checkbox":
            fields.setdefault(name, []).append(field["value"])
        elif kind == "file":
            fields[name] = io.BytesIO(made_up_prices(400, seed=1).bars.to_csv().encode()), "own.csv"
        else:
            fields[name] = field["value"] if kind in ("hidden", "radio") else TYPED[name]
    return fields


def press(admin, form, button, **typed):
    fields = filled_in(form, **typed)
    if button and button.has_attr("name"):
        fields[button["name"]] = button["value"]
    if form.get("method") != "post":
        return admin.get(form["action"], query_string=fields)
    return admin.post(form["action"], data=fields, follow_redirects=True)


def form_with(admin, path, label):
    button = page_at(admin, path).find("button", string=label)
    return button.find_parent("form"), button


@pytest.mark.parametrize("path", PAGES)
def test_every_button_takes_every_field(admin, home, tmp_path, path):
    page, pressed = page_at(admin, path), 0
    shutil.copytree(home, tmp_path / "before")
    for form in page.main("form"):
        for button in form.select("button:not([type=button])") or [None]:
            reply = press(admin, form, button, folder=str(tmp_path / "site"))
            assert (reply.status_code, 'role="alert"' in reply.text) == (200, False), (form, reply.text)
            for job in map(records.find, (outline.id for outline in records.unfinished())):
                inspect.signature(tasks.TASKS[job.kind]).bind("run", **job.arguments)
            shutil.rmtree(home)
            shutil.copytree(tmp_path / "before", home)
            pressed += 1

    assert pressed or path in ("models", "ledger", "jobs")


@pytest.mark.parametrize("path", PAGES)
def test_nonsense_in_any_field_is_refused_in_words_or_taken(admin, tmp_path, path):
    for form in page_at(admin, path).main.select("form[method=post]"):
        for field in form.select("input[name]:not([type=hidden], [type=file]), select"):
            for nonsense in ("", "-" + "9" * 400, "\x00<b>é"):
                typed = {"folder": str(tmp_path / "site"), field["name"]: nonsense}
                reply = press(admin, form, form.select_one("button:not([type=button])"), **typed)

                assert reply.status_code in (200, 400), (typed, reply.text)
                assert (reply.status_code == 400) == ('role="alert"' in reply.text)
                assert "<b>é" not in reply.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "label", "typed"),
    [
        ("training", "Start training", {"family": "gru", "from": "fresh", "symbol": "DEMO"}),
        ("models/compare?symbol=DEMO", "Run backtest", {}),
    ],
)
def test_a_job_gets_the_dates_that_were_typed(admin, path, label, typed):
    press(admin, *form_with(admin, path, label), **typed)
    admin.work()

    job = records.find(1)
    assert job.succeeded, job.message
    shown = page_at(admin, "models/compare?symbol=DEMO" if typed else "jobs/1").text
    assert TYPED["cutoff" if typed else "start"] in shown


def test_a_refused_form_keeps_what_was_typed_and_its_page_still_searches(admin):
    refused = press(admin, *form_with(admin, "", "Fetch"), symbols="taxes.csv")
    page = BeautifulSoup(refused.text, "lxml")

    assert page.select_one("[name=symbols]")["value"] == "taxes.csv"
    assert page.select_one("[name=refetch]").has_attr("checked")
    assert page.body["data-address"] == "/admin/"
    assert "DEMO" in press(admin, page.select_one("form[role=search]"), None).text


def test_advice_names_only_fields_that_the_forms_have(admin):
    shown = " ".join(page_at(admin, path).text for path in PAGES)

    assert [
        name for name in re.findall("“(.+?)”", " ".join((FIELDS | PHRASES).values())) if name not in shown
    ] == []
