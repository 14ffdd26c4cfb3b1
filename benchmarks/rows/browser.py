"""The first forecast in a cold browser, as browser/site_speed.py times it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from inputs import Inputs
from measuring import Figure, race, run

SCRIPT = Path(__file__).parents[1] / "browser" / "site_speed.py"


def measure(inputs: Inputs) -> Iterator[Figure]:
    for line in run(sys.executable, SCRIPT, "cold").output.splitlines():
        network, _, times = line.partition(": ")
        site, plain, on_wasm = (float(taken) / 1000 for taken in re.findall(r"(\d+) ms", times))
        note = f"{on_wasm / site:.1f}x if the plain page adds WebAssembly"
        yield race(f"First forecast over {network}, against a plain page", site, plain, note)
