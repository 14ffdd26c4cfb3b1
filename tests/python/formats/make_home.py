"""Fill a home folder through the product, from made-up prices, and note what it gives.

When a stored format changes, keep the earlier folders and add one:

    PYTHONPATH=tests python tests/python/formats/make_home.py tests/cases/format-4
"""

import json
import os
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import pandas as pd

import tickercast
from fakes import FakeYahoo
from support import made_up_prices, run, save_csv
from tickercast.ledger import storage
from tickercast.publishing.plan import SitePlan, save_plan
from tickercast.server.jobs import queue, tasks

REMADE_WHEN_MISSING = shutil.ignore_patterns("cache", "*.lock")


def fill_home():
    prices = made_up_prices(206, "DEMO", start="2023-01-02")
    run("import", save_csv(made_up_prices(30, "OWN.B", seed=2), Path()))
    own = save_csv(made_up_prices(40, "OWN.B", seed=1), Path())
    run("import", own, "--replace", "--earnings", "2018-03-15")
    save_plan(SitePlan("~/site", ["DEMO"], title="Stored", retrain_after=0, update_at="22:30"))
    with FakeYahoo() as yahoo:
        for rows in range(200, 207):
            yahoo.serve(prices.head(rows))
            evening = prices.dates[rows - 1].tz_localize("UTC") + pd.Timedelta(hours=23)
            done = tickercast.update("DEMO", folder="site", now=lambda evening=evening: evening)
            assert not done.failures, done.failures
            if rows == 200:
                run_jobs()


def run_jobs():
    choices = {"extras": [], "resume": False, "promote": True}
    tiny = {"units": [4], "window": 5, "epochs": 2}
    queue.submit("Train gru", tasks.train, family="gru", symbols=["DEMO"], settings=tiny, **choices)
    queue.run_waiting("slow")
    queue.submit("Refresh DEMO", tasks.refresh, symbols=["DEMO"])
    queue.run_waiting("quick")


def main(folder):
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ |= {"TICKERCAST_HOME": f"{scratch}/home", "TICKERCAST_OFFLINE": "1"}
        fill_home()
        shutil.copytree(f"{scratch}/home", folder / "home", ignore=REMADE_WHEN_MISSING)
        (folder / "forecast.csv").write_text(
            run("forecast", "DEMO", "--model", "gru", "--format", "csv").stdout
        )
        (folder / "standings.json").write_text(json.dumps(storage.standings(), indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
