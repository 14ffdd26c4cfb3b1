"""Models' cards side by side, as a table and as charts."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from tickercast.registry import Version
from tickercast.registry.contrast import draw_contrast
from tickercast.registry.findings import ratio_of
from tickercast.support.errors import TickercastError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_CONTRASTS = 4
COLUMNS = [
    "model",
    "current",
    "cutoff",
    "seconds",
    "days_scored",
    "vs_walk",
    "cover90",
    "range",
    "direction",
    "vs_pretrained",
]


def cards_table(versions: Iterable[Version]) -> pd.DataFrame:
    """A row per version, with its scores one day ahead on the rows after its cutoff."""
    return pd.DataFrame([_row(version) for version in versions], columns=COLUMNS)


def _row(version: Version) -> dict[str, Any]:
    try:
        card = version.card
    except TickercastError:
        return {"model": f"{version} (damaged)"}
    row = {
        "model": f"{version} (likely leak)" if card.get("leaks") else str(version),
        "current": version.is_current,
        "cutoff": card["cutoff"],
        "seconds": card["seconds"],
    }
    for scores in (card["scorecard"] or {}).get("horizons", [])[:1]:
        row |= {"days_scored": scores["forecasts"], "direction": scores["direction"]["verdict"]}
        if ranges := scores["range"]:
            row |= {
                "vs_walk": ranges["vs_walk"],
                "cover90": ranges["coverage"]["90"],
                "range": ranges["verdict"],
            }
    if rounds := card.get("against_pretrained"):
        row["vs_pretrained"] = ratio_of(rounds[0])
    return row


def plot_training(versions: Sequence[Version]) -> "Figure":
    """The loss curves and, for the first few models that differ from the pretrained one, both forecasts."""
    from matplotlib.figure import Figure  # noqa: PLC0415 (matplotlib is slow)

    from tickercast.support.drawing import AMBER, BLUE, INK  # noqa: PLC0415 (matplotlib is slow)

    contrasts = [(one, found) for one in versions if (found := one.card.get("contrast"))][:MOST_CONTRASTS]
    figure = Figure(figsize=(8, 4.5 + 3.5 * len(contrasts)), layout="constrained")
    axes, *others = figure.subplots(1 + len(contrasts), squeeze=False)[:, 0]
    for other, (version, contrast) in zip(others, contrasts, strict=True):
        draw_contrast(other, contrast, BLUE, AMBER, INK)
        other.set_title(f"{version}: medians and 80% ranges, where they differ most", parse_math=False)
    axes.set(xlabel="Epoch", ylabel="Loss")
    for number, version in enumerate(versions):
        for name, losses in version.card["history"].items():
            style = "-" if name == "loss" else "--"
            axes.plot(range(1, len(losses) + 1), losses, f"C{number}{style}", label=f"{version} {name}")
    axes.legend(frameon=False)
    return figure
