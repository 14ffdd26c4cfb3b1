"""Where training pays, and that it does no harm elsewhere: `python benchmarks/families.py DATA [FAMILY...]`.

Each series is fitted with the defaults to the end of 2019, and scored from 2020 beside the pretrained model.
DATA holds `implied/VIX.csv` and `panel/us-stocks.parquet`. The stocks are evenly spaced by name.
"""

from pathlib import Path

import click
import numpy as np
import pandas as pd

import tickercast
from tickercast import registry
from tickercast.judge.comparison import compare_by_horizon
from tickercast.prices.prices import Prices
from tickercast.registry.bases import stored_bases
from tickercast.registry.findings import ratio_of
from tickercast.registry.predictors import open_version
from tickercast.training.fitting import fit

CUTOFF = pd.Timestamp("2019-12-31")
YEARS_SHUFFLED = slice("2015", None)


def scores(family: str, prices: Prices) -> pd.Series:
    """The loss over the pretrained model's at each horizon, and whether that is called a win."""
    network = fit(family, prices.head(prices.rows_up_to(CUTOFF)), base=stored_bases()[0])
    rounds = compare_by_horizon(network, open_version(registry.pretrained()), prices)
    won = {each["verdict"] for each in rounds} & {"better", "worse"} == {"better"}
    return pd.Series({str(each["horizon"]): ratio_of(each) for each in rounds} | {"won": float(won)})


def without_pattern(prices: Prices, seed: int) -> Prices:
    """Its returns shuffled or, for an odd seed, a normal random walk of their size."""
    returns, random = (
        np.log(prices.bars["adj_close"][YEARS_SHUFFLED]).diff().dropna(),
        np.random.default_rng(seed),
    )
    drawn = random.normal(0, returns.std(), len(returns)) if seed % 2 else random.permutation(returns)
    return tickercast.load(pd.Series(100 * np.exp(drawn.cumsum()), returns.index), symbol="X", splits="keep")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("families", nargs=-1, type=click.Choice(["gru", "lstm", "conv-lstm", "seq2seq"]))
@click.option("--stocks", "count", default=20, help="How many stocks, and how many series with no pattern.")
def main(data: Path, families: tuple[str, ...], count: int) -> None:
    rows = pd.read_parquet(data / "panel" / "us-stocks.parquet")
    early = sorted(rows.loc[pd.to_datetime(rows["date"]).dt.year < 2015, "symbol"].unique())
    chosen = early[:: len(early) // count][:count] if count else []
    stocks = [tickercast.load(rows[rows["symbol"] == symbol]) for symbol in chosen]
    groups = {
        "VIX": [tickercast.load(data / "implied" / "VIX.csv")],
        "stocks": stocks,
        "no pattern": [without_pattern(prices, seed) for seed, prices in enumerate(stocks)],
    }
    for family in families or ("gru", "lstm"):
        for name, group in groups.items():
            if group:
                table = pd.DataFrame([scores(family, prices) for prices in group])
                wins = table.pop("won").sum()
                mean, worst = (" / ".join(map("{:.4f}".format, part)) for part in (table.mean(), table.max()))
                print(
                    f"{family} on {name}: {mean}, at worst {worst}; {wins:.0f} of {len(group)} won",
                    flush=True,
                )


if __name__ == "__main__":
    main()
