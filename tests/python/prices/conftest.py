import json
import subprocess
from pathlib import Path

import pytest

from tickercast.prices.calendars import dates_ahead
from tickercast.prices.notes import notes_on_prices
from tickercast.prices.read import ReadOptions, read_file
from tickercast.support.errors import TickercastError

ROOT = Path(__file__).parents[3]
RUN_BROWSER_READER = """
import { json } from "node:stream/consumers";
import { createServer } from "vite";
const server = { middlewareMode: true, ws: false, watch: null };
const quiet = { logLevel: "error", optimizeDeps: { noDiscovery: true } };
const vite = await createServer({ configFile: "vitest.config.ts", server, ...quiet });
const { outcomes } = await vite.ssrLoadModule("/tests/web/prices/outcomes.ts");
console.log(JSON.stringify(await outcomes(await json(process.stdin))));
await vite.close();
"""


def listed(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


@pytest.fixture(scope="session")
def outcome():
    """What reading a file comes to, for its first symbol. Options are named as in the browser."""

    def read(path, options=None):
        names = {"dayFirst": "day_first", "asOf": "as_of"}
        try:
            book = read_file(path, ReadOptions(**{names.get(k, k): v for k, v in (options or {}).items()}))
            prices = book[next(iter(book))]
        except TickercastError as error:
            return {"error": str(error)}
        return {
            "symbols": list(book),
            "date": list(prices.dates.strftime("%Y-%m-%d")),
            **listed(prices.bars),
            "others": {} if prices.other_columns is None else listed(prices.other_columns),
            "repairs": [repair.kind + "?" * repair.doubtful for repair in prices.repairs],
            "messages": [repair.message for repair in prices.repairs],
            "notes": [note.message for note in notes_on_prices(prices)],
            "calendar": prices.security.exchange,
            "ahead": list(dates_ahead(prices, 20).dates.strftime("%Y-%m-%d")),
        }

    return read


@pytest.fixture(scope="session")
def agreed(outcome):
    """Read each (path, options) in both languages, require the same outcome, and return the outcomes."""

    def read(jobs):
        command = ["node", "--input-type=module", "-e", RUN_BROWSER_READER]
        given = json.dumps([(str(path), options) for path, options in jobs])
        ran = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", cwd=ROOT)
        assert ran.returncode == 0, ran.stderr
        outcomes = [outcome(*job) for job in jobs]
        for job, python, browser in zip(jobs, outcomes, json.loads(ran.stdout), strict=True):
            if "error" in browser:  # the command adds the option to use
                assert python.get("error", "").startswith(browser["error"]), (
                    job,
                    python.get("error"),
                    browser,
                )
            else:
                assert python == browser, job
        return outcomes

    return read
