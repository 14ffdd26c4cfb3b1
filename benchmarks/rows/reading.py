"""Reading and cleaning the longest history and the largest file allowed, after start-up."""

import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from inputs import Inputs, made_up_bars
from measuring import Figure, cpu_seconds, duration, run
from peer_environment import ROOT
from tickercast.prices.read import read_file

REPEATS = 3
NODE = ["node", "--input-type=module", "-e"]
BUNDLE = """
import { build } from "vite";
const lib = { entry: "web/src/prices/read/index.ts", formats: ["es"], fileName: () => "read.mjs" };
await build({ configFile: "vitest.config.ts", logLevel: "error", build: { lib, outDir: process.argv[1] } });
"""
READ = """
import { openAsBlob } from "node:fs";
const { readFiles } = await import(process.argv[1]);
const file = new File([await openAsBlob(process.argv[2])], "A.csv");
const start = process.cpuUsage();
const book = await readFiles([file]);
book.prices(book.symbols[0]);
const { user, system } = process.cpuUsage(start);
console.log((user + system) / 1e6);
"""


def quickest(work: Callable[[Path], object], path: Path) -> float:
    return min(cpu_seconds(lambda: work(path))[0] for _ in range(REPEATS))


def read_and_clean(path: Path) -> None:
    for _ in read_file(path).values():
        pass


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


def write_market(path: Path, megabytes: int) -> Path:
    header, *lines = made_up_bars(5000).to_csv().splitlines(keepends=True)
    one = "".join(f"#,{line}" for line in lines)
    with path.open("w") as file:
        file.write(f"Symbol,{header}")
        for at in range(megabytes * 10**6 // len(one.replace("#", "S000"))):
            file.write(one.replace("#", f"S{at:03}"))
    return path


def measure(inputs: Inputs) -> Iterator[Figure]:
    folder, rows, megabytes = inputs.scratch / "reader", inputs.size(50_000, 500), inputs.size(100, 1)
    subprocess.run([*NODE, BUNDLE, folder], cwd=ROOT, check=True)
    (folder / "package.json").write_text('{"type": "module"}')
    paths = {f"{rows:,} rows, {form}": path for form, path in write_forms(folder, rows).items()}
    paths[f"a market of {megabytes} MB"] = write_market(folder / "market.csv", megabytes)
    for work, path in paths.items():
        ours, theirs = quickest(read_and_clean, path), quickest(pd.read_csv, path)
        node = run(*NODE, READ, (folder / "read.mjs").as_uri(), path, watch=True)
        yield Figure(
            f"Read and clean {work}",
            duration(ours),
            duration(theirs),
            f"{ours / theirs:.1f} times as long as `pandas.read_csv`",
            note=f"Node: {duration(float(node.output))}, {1000 * node.gigabytes:.0f} MB",
        )
