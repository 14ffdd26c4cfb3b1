"""The pretrained model as the base that a family learns its correction on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from tickercast import registry


@dataclass(frozen=True)
class Base:
    """A pretrained version for a family to correct. It carries its file, so it can go to a worker."""

    name: str
    cutoff: pd.Timestamp
    keras_file: bytes = field(repr=False)


def stored_bases() -> list[Base]:
    """The default model and then the shipped one. One from release 1 has no daily volatilities to correct."""
    versions = dict.fromkeys([registry.pretrained(), registry.shipped_version(registry.PRETRAINED)])
    return [
        Base(str(one), pd.Timestamp(one.card["cutoff"]), (one.folder / registry.KERAS_FILE).read_bytes())
        for one in versions
        if one.card["cutoff"] and "spreads" in one.card["outputs"]
    ]


def fair_base(bases: Sequence[Base], last_day: pd.Timestamp) -> Base | None:
    """The first that saw nothing after a fit's own last day, and so none of the days that will score it."""
    return next((base for base in bases if base.cutoff <= last_day), None)


def describe_start(base: str | None) -> str:
    if base:
        return f"It learns a correction on top of the pretrained model ({base})."
    return (
        "It learns a correction on top of the volatility filter, and reaches 20 days. It starts from the "
        "pretrained model only where its own rows reach that model's cutoff, which keeps the scores fair."
    )
