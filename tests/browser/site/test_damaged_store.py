"""What the browser keeps may be damaged, or come from a later version of the site."""

from playwright.sync_api import expect

from support import made_up_prices

IN_SHELF = """async ([shelf, key, value]) => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const opening = indexedDB.open(`tickercast:${location.pathname}:${shelf}`);
  opening.onupgradeneeded = () => opening.result.createObjectStore(shelf);
  const store = (await done(opening)).transaction(shelf, "readwrite").objectStore(shelf);
  return done(value === undefined ? store.get(key) : store.put(value, key));
}"""


def test_unreadable_entries_are_told_of_and_newer_ones_are_never_overwritten(page, site):
    page.goto(f"{site}?backend=wasm#/storage")
    newer = {"format": 2, "value": "in a later form"}
    for entry in (["listings", "DEMO", newer], ["prices", "DEMO", newer], ["holdings", "A", {"format": 1}]):
        page.evaluate(IN_SHELF, entry)
    page.reload()

    expect(page.get_by_text("saved by a newer version")).to_be_visible()
    page.get_by_role("button", name="Discard what is damaged").click()
    expect(page.get_by_text("is damaged")).to_have_count(0)
    assert page.evaluate(IN_SHELF, ["holdings", "A"]) is None

    file = {"name": "DEMO.csv", "mimeType": "", "buffer": made_up_prices(60).bars.to_csv().encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("won't store these prices")).to_be_visible()
    assert page.evaluate(IN_SHELF, ["prices", "DEMO"]) == newer
