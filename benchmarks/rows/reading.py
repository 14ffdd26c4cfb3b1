"""Reading and cleaning the longest history allowed, in Python and in Node, after start-up."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from inputs import Inputs, made_up_bars
from measuring import Figure, duration
from peer_environment import ROOT
from tickercast.prices.read import read_file

BUNDLE = """
import { build } from "vite";
const lib = { entry: "web/src/prices/read/index.ts", formats: ["es"], fileName: () => "read.mjs" };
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
    return subprocess.check_output(["node", "--input-type=module", "-e", script, *arguments], cwd=ROOT)


def write_forms(folder: Path, rows: int) -> dict[str, Path]:
    bars = made_up_bars(rows)
    marks = str.maketrans(",.", ".,")
    european = bars.map(lambda value: f"{value:,.2f} €".translate(marks))
    european["Volume"] = bars["Volume"].map(lambda value: f"{value / 1e6:.2f}M".translate(marks))
    paths = {form: folder / f"{at}.csv" for at, form in enumerate(["plain", "zoned", "European"])}
    bars.to_csv(paths["plain"])
    bars.to_csv(paths["zoned"], date_format="%Y-%m-%d 00:00:00-05:00")
    european[::-1].to_csv(paths["European"], date_format="%d %b %Y")
    return paths


def measure(inputs: Inputs) -> Iterator[Figure]:
    folder, rows = inputs.scratch / "reader", inputs.size(50_000, 500)
    in_node(BUNDLE, folder)
    (folder / "package.json").write_text('{"type": "module"}')
    for form, path in write_forms(folder, rows).items():
        start = time.perf_counter()
        read_file(path)[path.stem]
        python = time.perf_counter() - start
        node = float(in_node(READ, (folder / "read.mjs").as_uri(), path))
        yield Figure(
            f"Read and clean {rows:,} rows, {form}", duration(python), note=f"Node: {duration(node)}"
        )
