"""A scorecard as a picture: a row for each model."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tickercast.forecasts.contract import FLAT, LEVELS
from tickercast.judge.losses import CLASSES
from tickercast.judge.scores import Json
from tickercast.judge.symbol_backtest import PlotSeries
from tickercast.support.arrays import Floats
from tickercast.support.drawing import BLUE, GREY, INK, RED, label_dates, open_frame
from tickercast.support.errors import TickercastError

MODEL, OUTCOME, BASELINE, MISS = BLUE, INK, GREY, RED


def plot_scores(
    unseen: Sequence[Json],
    in_sample: Sequence[Json],
    plot_series: Mapping[tuple[str, int], PlotSeries],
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
    levels = {card["model"]: np.array(card.get("levels", LEVELS)) for card in cards}
    marks = {card["model"]: ", in-sample" if card.get("in_sample") else mark for card in cards}
    figure = Figure(figsize=(14, 0.4 + 3.6 * len(shown)), layout="constrained")
    rows = figure.subplots(len(shown), 3, squeeze=False, width_ratios=[2.6, 1, 1])
    for name, (outcomes, coverage, calls) in zip(shown, rows, strict=True):
        scores, series = scored[name], plot_series.get((name, horizon))
        if series:
            _draw_outcomes(outcomes, series, name, horizon)
        else:
            _leave_empty(outcomes, f"{name} has no ranges to draw")
        if scores["range"]:
            ranges = {model: scored[model]["range"] for model in (name, "walk")}
            _draw_coverage(coverage, ranges, levels, marks[name])
        else:
            _leave_empty(coverage, "No ranges to check")
        if scores["odds"]:
            _draw_confusion(calls, scores["odds"]["confusion"], marks[name])
        elif series:
            _draw_moves(calls, series, marks[name])
        else:
            _leave_empty(calls, "No odds to check")
    return figure


def _leave_empty(axes: Axes, reason: str) -> None:
    axes.text(0.5, 0.5, reason, ha="center", color=BASELINE, parse_math=False)
    axes.set_axis_off()


def _draw_outcomes(axes: Axes, series: PlotSeries, name: str, horizon: int) -> None:
    """Draw forecasts and outcomes as moves. As prices, any forecast hugs the outcome and looks skilful."""
    dates, (outcome, median, low, high) = series.days.astype("datetime64[D]"), np.expm1(series.log_returns)
    missed = ((outcome < low) | (outcome > high)) & bool(series.band)
    if series.band:
        axes.fill_between(dates, low, high, color=MODEL, alpha=0.2, linewidth=0, label=f"{series.band}% band")
    axes.plot(dates, median, color=MODEL, linewidth=1, label="Median" if series.band else "Forecast")
    axes.plot(dates[~missed], outcome[~missed], ".", color=OUTCOME, markersize=1.5, label="Outcome")
    if series.band:
        axes.plot(dates[missed], outcome[missed], "x", color=MISS, markersize=3, label="Outside the band")
    if series.in_sample:
        axes.axvspan(dates[0], dates[series.in_sample - 1], color=BASELINE, alpha=0.2, label="In-sample")
    axes.set_title(f"{name} on {series.symbol}, {horizon}-day forecasts", loc="left", parse_math=False)
    axes.set_ylabel("Change in price")
    axes.margins(x=0.01, y=0.15)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    label_dates(axes)
    axes.legend(frameon=False, fontsize="small", ncols=5, loc="upper left")
    open_frame(axes)


def _draw_coverage(axes: Axes, ranges: Mapping[str, Json], levels: Mapping[str, Floats], mark: str) -> None:
    """Draw the coverage as its gap from each level, which a diagonal would hide."""
    axes.axhline(0, color=OUTCOME, linewidth=0.7)
    bands = list(next(iter(ranges.values()))["coverage"])
    for (name, scores), colour, marker in zip(ranges.items(), (MODEL, BASELINE), "os", strict=False):
        held = " / ".join(f"{share:.0%}" for band, share in scores["coverage"].items() if band in bands)
        gaps = np.array(scores["calibration"]) - levels[name]
        label = f"{'Walk' if name == 'walk' else 'Model'} held {held}".removesuffix(" held ")
        axes.plot(levels[name], gaps, marker=marker, markersize=3, color=colour, label=label)
    axes.set_title(f"Coverage{mark}", loc="left")
    axes.set(xlabel="Quantile level", ylabel="Outcomes under it, less the level")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    title = f"Bands of {' / '.join(f'{band}%' for band in bands)}"
    axes.margins(y=0.4)
    axes.legend(title=title, frameon=False, fontsize="small", title_fontsize="small")
    open_frame(axes)


def _draw_moves(axes: Axes, series: PlotSeries, mark: str) -> None:
    """Skill shows as a slope. A copy of the last price is a shapeless cloud."""
    outcome, median = np.expm1(series.log_returns[:2])
    axes.plot(median, outcome, ".", color=MODEL, markersize=3, alpha=0.5)
    axes.axhline(0, color=OUTCOME, linewidth=0.7)
    axes.axvline(0, color=OUTCOME, linewidth=0.7)
    axes.set_title(f"Moves{mark}", loc="left")
    axes.set(xlabel="Predicted", ylabel="Happened")
    reach = 1.05 * max(np.abs(outcome).max(), np.abs(median).max(), FLAT)
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach))
    axes.locator_params(nbins=4)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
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
