"""A scorecard as a picture: a row for each model."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tickercast.forecasts.contract import LEVELS
from tickercast.judge.losses import CLASSES
from tickercast.judge.rules import BANDS
from tickercast.judge.summary import Json
from tickercast.judge.trial import Trace
from tickercast.support.drawing import BLUE, GREY, INK, RED, label_dates, open_frame
from tickercast.support.errors import TickercastError

MODEL, OUTCOME, BASELINE, MISS = BLUE, INK, GREY, RED


def plot_scores(
    unseen: Sequence[Json],
    in_sample: Sequence[Json],
    traces: Mapping[tuple[str, int], Trace],
    horizon: int | None,
) -> Figure:
    cards, mark = (unseen, "") if unseen[0]["horizons"] else (in_sample, ", in-sample")
    known = sorted({at["horizon"] for card in cards for at in card["horizons"]})
    horizon = horizon or known[0]
    scored = {card["model"]: at for card in cards for at in card["horizons"] if at["horizon"] == horizon}
    if not scored:
        raise TickercastError(
            f"A chart must be of one of the horizons that were scored, {known}. Received: {horizon}."
        )
    shown = [name for name in scored if name != "walk"] or ["walk"]
    figure = Figure(figsize=(14, 0.4 + 3.6 * len(shown)), layout="constrained")
    rows = figure.subplots(len(shown), 3, squeeze=False, width_ratios=[2.6, 1, 1])
    for name, (outcomes, coverage, confusion) in zip(shown, rows, strict=True):
        _draw_confusion(confusion, scored[name]["odds"]["confusion"], mark)
        if scored[name]["range"] and (name, horizon) in traces:
            _draw_outcomes(outcomes, traces[name, horizon], name, horizon)
            _draw_coverage(coverage, {name: scored[name]["range"], "walk": scored["walk"]["range"]}, mark)
        else:
            outcomes.text(0.5, 0.5, f"{name} has no ranges to draw", ha="center", parse_math=False)
            outcomes.set_axis_off()
            coverage.set_axis_off()
    return figure


def _draw_outcomes(axes: Axes, trace: Trace, name: str, horizon: int) -> None:
    """As moves: drawn as prices, any forecast hugs the outcome and looks skilful."""
    dates, (outcome, median, low, high) = trace.days.astype("datetime64[D]"), np.expm1(trace.log_returns)
    missed = (outcome < low) | (outcome > high)
    axes.fill_between(dates, low, high, color=MODEL, alpha=0.2, linewidth=0, label=f"{BANDS[-1]}% band")
    axes.plot(dates, median, color=MODEL, linewidth=1, label="Median")
    axes.plot(dates[~missed], outcome[~missed], ".", color=OUTCOME, markersize=1.5, label="Outcome")
    axes.plot(dates[missed], outcome[missed], "x", color=MISS, markersize=3, label="Outside the band")
    if trace.in_sample:
        axes.axvspan(dates[0], dates[trace.in_sample - 1], color=BASELINE, alpha=0.2, label="In-sample")
    axes.set_title(f"{name} on {trace.symbol}, {horizon}-day forecasts", loc="left", parse_math=False)
    axes.set_ylabel("Change in price")
    axes.margins(x=0.01, y=0.15)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    label_dates(axes)
    axes.legend(frameon=False, fontsize="small", ncols=5, loc="upper left")
    open_frame(axes)


def _draw_coverage(axes: Axes, ranges: Mapping[str, Json], mark: str) -> None:
    """As the gap from each level, which a diagonal would hide."""
    axes.axhline(0, color=OUTCOME, linewidth=0.7)
    for (name, scores), colour, marker in zip(ranges.items(), (MODEL, BASELINE), "os", strict=False):
        held = " / ".join(f"{share:.0%}" for share in scores["coverage"].values())
        gaps = np.array(scores["calibration"]) - LEVELS
        label = f"{'Walk' if name == 'walk' else 'Model'} held {held}"
        axes.plot(LEVELS, gaps, marker=marker, markersize=3, color=colour, label=label)
    axes.set_title(f"Coverage{mark}", loc="left")
    axes.set(xlabel="Quantile level", ylabel="Outcomes under it, less the level")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    bands = " / ".join(f"{band}%" for band in BANDS)
    axes.margins(y=0.4)
    axes.legend(title=f"Bands of {bands}", frameon=False, fontsize="small", title_fontsize="small")
    open_frame(axes)


def _draw_confusion(axes: Axes, confusion: list[list[int]], mark: str) -> None:
    counts = np.array(confusion)
    axes.imshow(counts, cmap="Blues", vmin=0)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if count > counts.max() / 2 else OUTCOME
        axes.text(column, row, f"{count:,}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(CLASSES)), CLASSES)
    axes.set_yticks(range(len(CLASSES)), CLASSES)
    axes.set_title(f"Confusion{mark}", loc="left")
    axes.set(xlabel="Called likeliest", ylabel="Happened")
    axes.spines[:].set_visible(False)
