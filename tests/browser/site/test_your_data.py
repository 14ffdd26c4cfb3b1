"""Nothing that a user stored is lost: replacements are told of and undone, and one file holds it all."""

import json

import pandas as pd
import pytest
from playwright.sync_api import expect

from support import made_up_prices

READ_TABLES = """async () => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const tables = {};
  for (const { name } of await indexedDB.databases()) {
    const table = name.split(":").at(-1);
    const store = (await done(indexedDB.open(name))).transaction(table).objectStore(table);
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    const exact = (_, value) => (ArrayBuffer.isView(value) ? `${value.constructor.name} ${value}` : value);
    if (keys.length) tables[table] = JSON.stringify([keys, values], exact);
  }
  return tables;
}"""
PUT = """async ([table, key, value]) => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const opening = indexedDB.open(`tickercast:${location.pathname}:${table}`);
  opening.onupgradeneeded = () => opening.result.createObjectStore(table);
  await done((await done(opening)).transaction(table, "readwrite").objectStore(table).put(value, key));
}"""


def choose(page, name, text):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": text.encode()})


def test_one_backup_restores_everything_but_secrets_in_a_new_profile(new_page, site, saved):
    page = new_page()
    page.goto(f"{site}?backend=wasm")
    choose(
        page, "x.csv", made_up_prices(60).bars.assign(symbol="SAP", currency="EUR", name="Sap SE").to_csv()
    )
    expect(page.get_by_role("heading", level=1)).to_contain_text("SAP")
    for table, key, value in [
        ("holdings", "SAP", {"symbol": "SAP", "quantity": 3}),
        ("rates", "EUR USD", 1.1),
        ("of-a-view-never-loaded", "key", ["anything"]),
        ("secret-keys", "service", "hunter2"),
    ]:
        page.evaluate(PUT, [table, key, {"format": 2, "value": value}])
    page.get_by_role("link", name="Your data").click()
    backup = saved(page, "Download a backup")
    assert "hunter2" not in backup.read_text()

    other = new_page()
    other.goto(f"{site}?backend=wasm#/storage")
    for text, message in [
        (backup.read_text()[:-200], "is damaged, so nothing was restored"),
        (json.dumps({"tickercastBackup": 99}), "newer version"),
    ]:
        choose(other, "backup.json", text)
        expect(other.get_by_role("alert")).to_contain_text(message)
    other.get_by_label("Restore a backup").set_input_files(backup)

    other.get_by_text("Restored tickercast-backup").wait_for()
    stored, restored = page.evaluate(READ_TABLES), other.evaluate(READ_TABLES)
    del stored["secret-keys"], stored["replaced"], restored["replaced"]
    assert restored == stored
    expect(other.get_by_role("link", name="1 holding")).to_be_visible()
    other.get_by_role("link", name="SAP").click()
    expect(other.locator(".last-price")).to_contain_text("€")


def test_two_tabs_keep_both_files_of_one_name_and_a_replacement_can_be_undone(page, site, saved):
    first, second = (made_up_prices(60, seed=seed).bars.round(2) for seed in (0, 1))
    tab, data = page.context.new_page(), page.context.new_page()
    for each, view in [(page, "forecast"), (tab, "forecast"), (data, "storage")]:
        each.goto(f"{site}?backend=wasm#/{view}")
    choose(page, "data.csv", first.to_csv())
    expect(page.get_by_role("heading", level=1)).to_have_text("data")

    choose(tab, "data.csv", second.to_csv())
    expect(tab.get_by_text("kept as “data (2)”")).to_be_visible()
    expect(data.get_by_role("rowheader")).to_have_text(["data", "data (2)"])

    tab.get_by_role("button", name="Rename").click()
    tab.get_by_role("dialog").get_by_role("textbox").fill("data")
    tab.get_by_role("button", name="Replace data").click()
    expect(page.locator(".last-price")).to_contain_text(f"{second['close'].iloc[-1]:.2f}")

    data.reload()
    data.get_by_role("button", name="Undo: Put data (2) in the place of data").click()
    expect(data.get_by_role("rowheader")).to_have_text(["data", "data (2)"])
    closes = pd.read_csv(saved(data, "Export all")).groupby("symbol")["close"].last()
    assert list(closes) == pytest.approx([first["close"].iloc[-1], second["close"].iloc[-1]])


def test_unreadable_entries_are_told_of_and_newer_ones_are_never_overwritten(page, site):
    page.goto(f"{site}?backend=wasm#/storage")
    newer = {"format": 99, "value": "in a later form"}
    for entry in (["listings", "DEMO", newer], ["prices", "DEMO", newer], ["holdings", "A", {"format": 1}]):
        page.evaluate(PUT, entry)
    page.reload()

    expect(page.get_by_text("saved by a newer version")).to_be_visible()
    page.get_by_role("button", name="Discard what is damaged").click()
    expect(page.get_by_text("is damaged")).to_have_count(0)
    stored = page.evaluate(READ_TABLES)
    assert set(stored) == {"listings", "prices"}

    choose(page, "DEMO.csv", made_up_prices(60).bars.to_csv())
    expect(page.get_by_text("won't store these prices")).to_be_visible()
    assert page.evaluate(READ_TABLES) == stored
