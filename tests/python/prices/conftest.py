import json
import subprocess
from dataclasses import asdict
from pathlib import Path
from subprocess import PIPE

import pytest

from tickercast.library import open_files
from tickercast.prices.calendars import dates_ahead
from tickercast.prices.notes import notes_on_prices
from tickercast.prices.options import ReadOptions
from tickercast.support.errors import TickercastError

ROOT = Path(__file__).parents[3]
FACTS = ("isin", "name", "kind", "exchange", "currency", "lot")
BUNDLE_AND_RUN = """
import { build } from "vite";
const outDir = process.argv[1];
const output = { entryFileNames: "outcomes.mjs", chunkFileNames: "[name]-[hash].mjs" };
const bundle = { ssr: "tests/web/prices/outcomes.ts", outDir, rolldownOptions: { output } };
await build({ configFile: "vitest.config.ts", logLevel: "error", ssr: { noExternal: true }, build: bundle });
await import(`${outDir}/outcomes.mjs`);
"""


def listed(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


@pytest.fixture(scope="session")
def outcome():
    """What reading a file comes to, for its first symbol. Options are named as in the browser."""

    def read(path, options=None):
        names = {"dayFirst": "day_first", "asOf": "as_of"}
        try:
            found = open_files(
                [path], ReadOptions(**{names.get(k, k): v for k, v in (options or {}).items()})
            )
            prices = found[next(iter(found))]
        except TickercastError as error:
            return {"error": str(error)}
        return {
            "symbols": list(found),
            "date": list(prices.dates.strftime("%Y-%m-%d")),
            **listed(prices.bars),
            "others": {} if prices.other_columns is None else listed(prices.other_columns),
            "repairs": [repair.kind + "?" * repair.doubtful for repair in prices.repairs],
            "messages": [repair.message for repair in prices.repairs],
            "notes": [note.message for note in notes_on_prices(prices)],
            "calendar": prices.security.exchange,
            "security": {fact: getattr(prices.security, fact) for fact in FACTS},
            "dividends": None if (paid := prices.security.dividends) is None else list(map(asdict, paid)),
            "ahead": list(dates_ahead(prices, 20).dates.strftime("%Y-%m-%d")),
        }

    return read


@pytest.fixture(scope="session")
def browser_outcomes(tmp_path_factory):
    """The same from the site's reader, which is bundled and started once. It answers a line with a line."""
    command = ["node", "--input-type=module", "-e", BUNDLE_AND_RUN, tmp_path_factory.mktemp("reader")]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, encoding="utf-8", cwd=ROOT) as node:

        def read(jobs):
            print(json.dumps([(str(path), options) for path, options in jobs]), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield read


@pytest.fixture(scope="session")
def agreed(outcome, browser_outcomes):
    """Read each (path, options) in both languages, require the same outcome, and return the outcomes."""

    def read(jobs):
        outcomes = [outcome(*job) for job in jobs]
        for job, python, browser in zip(jobs, outcomes, browser_outcomes(jobs), strict=True):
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
