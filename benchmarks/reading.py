"""Seconds to read and clean 50,000 rows in Python and in Node: `python benchmarks/reading.py`."""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from tickercast.prices.read import read_file

ROWS = 50_000
BUNDLE = """
import { build } from "vite";
const lib = { entry: "web/src/data/read/index.ts", formats: ["es"], fileName: () => "read.mjs" };
await build({ configFile: "vitest.config.ts", logLevel: "error", build: { lib, outDir: process.argv[1] } });
"""
READ = """
import { readFileSync } from "node:fs";
const { readFiles } = await import(process.argv[1]);
const file = new File([readFileSync(process.argv[2])], "A.csv");
const start = performance.now();
(await readFiles([file])).prices("A");
console.log((performance.now() - start) / 1000);
"""


def in_node(script: str, *arguments: str | Path) -> bytes:
    return subprocess.check_output(["node", "--input-type=module", "-e", script, *arguments])


def write_forms(folder: Path) -> dict[str, Path]:
    close = 2000 * np.exp(np.random.default_rng(0).normal(0, 0.004, ROWS).cumsum())
    prices = {"Open": close, "High": close * 1.01, "Low": close * 0.99, "Close": close, "Adj Close": close}
    dates = pd.bdate_range(end="2024-12-31", periods=ROWS, name="Date")
    bars = pd.DataFrame({**prices, "Volume": close * 1e4}, dates).round(4)
    marks = str.maketrans(",.", ".,")
    european = bars.map(lambda value: f"{value:,.2f} €".translate(marks))
    european["Volume"] = bars["Volume"].map(lambda value: f"{value / 1e6:.2f}M".translate(marks))
    paths = {form: folder / f"{at}.csv" for at, form in enumerate(["plain", "zoned", "European"])}
    bars.to_csv(paths["plain"])
    bars.to_csv(paths["zoned"], date_format="%Y-%m-%d 00:00:00-05:00")
    european[::-1].to_csv(paths["European"], date_format="%d %b %Y")
    return paths


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "package.json").write_text('{"type": "module"}')
        in_node(BUNDLE, folder)
        for form, path in write_forms(Path(folder)).items():
            start = time.perf_counter()
            read_file(path)[path.stem]
            python = time.perf_counter() - start
            node = in_node(READ, Path(folder, "read.mjs").as_uri(), path)
            print(f"{form}: Python {python:.2f} s, Node {float(node):.2f} s")
