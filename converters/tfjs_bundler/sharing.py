"""The converter stores a constant again for each use of it. Equal ones, and equal work, can be one."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np


def share_repeats(graph: dict[str, Any], folder: Path) -> None:
    """In a `model.json` and its weights in `folder`, keep one of any nodes that give the same value."""
    (group,) = graph["weightsManifest"]
    values = _values(group, folder)
    nodes, fixed = graph["modelTopology"]["node"], _named_in_signature(graph)
    dropped: set[str] = set()
    while repeats := _repeats([node for node in nodes if node["name"] not in fixed], values):
        dropped |= repeats.keys()
        nodes[:] = [node for node in nodes if node["name"] not in repeats]
        for node in nodes:
            if "input" in node:
                node["input"] = [_renamed(source, repeats) for source in node["input"]]
    group["weights"] = [weight for weight in group["weights"] if weight["name"] not in dropped]
    for path in group["paths"]:
        (folder / path).unlink()
    group["paths"] = ["group1-shard1of1.bin"]
    (folder / group["paths"][0]).write_bytes(b"".join(values[one["name"]][-1] for one in group["weights"]))


def _values(group: dict[str, Any], folder: Path) -> dict[str, tuple[str, bytes]]:
    """Each constant's type and shape, and its bytes."""
    stored, start, values = b"".join((folder / path).read_bytes() for path in group["paths"]), 0, {}
    for weight in group["weights"]:
        size = math.prod(weight["shape"]) * np.dtype(weight["dtype"]).itemsize
        values[weight["name"]] = f"{weight['dtype']}{weight['shape']}", stored[start : start + size]
        start += size
    return values


def _named_in_signature(graph: dict[str, Any]) -> set[str]:
    return {end["name"].split(":")[0] for ends in graph["signature"].values() for end in ends.values()}


def _repeats(nodes: list[dict[str, Any]], values: dict[str, tuple[str, bytes]]) -> dict[str, str]:
    """For each node that repeats an earlier one, that one's name. Loops and their lists are left alone."""
    firsts: dict[Any, str] = {}
    repeats = {}
    for node in nodes:
        if node["op"].startswith(("TensorList", "Placeholder", "Random")) or "While" in node["op"]:
            continue
        recipe = json.dumps([node["op"], node.get("input"), node.get("attr")], sort_keys=True)
        first = firsts.setdefault((recipe, values.get(node["name"])), node["name"])
        if first != node["name"]:
            repeats[node["name"]] = first
    return repeats


def _renamed(source: str, names: dict[str, str]) -> str:
    """A node's input under its new name. An input is written `node`, `node:output` or `^node`."""
    name = source.lstrip("^").split(":")[0]
    return source.replace(name, names.get(name, name), 1)
