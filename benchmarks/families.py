"""Each quantile family beside the pretrained model: `python benchmarks/families.py PANEL.parquet [MODEL...]`.

It takes the last ten years of every 30th symbol, fits with the defaults on all but the last 250 rows, and
forecasts from each of those. To tune, take another `--first` and an earlier `--until`, so that the default
run stays unseen.
"""

from pathlib import Path

import click
import pandas as pd

import tickercast
from tickercast.training.examples import TRACK_RECORD_ROWS

ROWS = 2520
EVERY = 30
COLUMNS = {
    "range_vs_pretrained": "{:.4f}",
    "range_vs_garch": "{:.3f}",
    "range_coverage_90": "{:.1%}",
    "median_vs_last": "{:.3f}",
}
FAMILIES = ("lstm", "gru", "conv-lstm", "seq2seq")


@click.command(help=__doc__)
@click.argument("panel", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("models", nargs=-1, type=click.Choice(FAMILIES))
@click.option("--first", default=2, help="The first symbol's place in sorted order.")
@click.option("--symbols", default=20, help="The most symbols to take.")
@click.option("--until", default="2100-01-01", help="The last date to use.")
def main(panel: Path, models: tuple[str, ...], first: int, symbols: int, until: str) -> None:
    rows = pd.read_parquet(panel)
    chosen = sorted(rows["symbol"].unique())[first::EVERY][:symbols]
    rows = rows[rows["symbol"].isin(chosen) & (pd.to_datetime(rows["date"]) <= pd.Timestamp(until))]
    rows = rows.sort_values(["symbol", "date"]).groupby("symbol", observed=True).tail(ROWS)
    start = sorted(rows["date"].unique())[-TRACK_RECORD_ROWS]
    card = tickercast.backtest(rows, [*(models or FAMILIES), "garch"], start=start)

    scores = card.to_frame().set_index(["model", "horizon"])
    table = pd.DataFrame({name: scores[name].fillna(1).map(form.format) for name, form in COLUMNS.items()})
    table["direction"] = scores["direction_verdict"]
    print(f"{scores['symbols'].max()} symbols from {start}, at 1 / 5 / 20 days")
    print(table.groupby("model", sort=False).agg(" / ".join).to_string())


if __name__ == "__main__":
    main()
