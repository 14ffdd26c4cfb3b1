"""Data that Python and the browser both load, so that their twin code cannot drift apart."""

import json
from functools import cache
from pathlib import Path
from typing import Any


@cache
def load_spec(name: str) -> Any:
    return json.loads(Path(__file__).with_name(f"{name}.json").read_text(encoding="utf-8"))
