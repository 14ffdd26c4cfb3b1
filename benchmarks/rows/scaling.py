"""Ten times the usual size, and a long run of training."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq

import tickercast
from inputs import TEST_START, Inputs, made_up_bars
from measuring import TICKERCAST, Figure, in_own_process, multiple, run
from tickercast.support.progress import listening

MARKET = 50_000


def tenfold(usual: Path) -> Path:
    """The same bars under ten names each."""
    table, large = pq.read_table(usual), usual.with_stem("tenfold")
    names, place = table["symbol"].to_pandas(), table.column_names.index("symbol")
    with pq.ParquetWriter(large, table.schema) as writer:
        for copy in range(10):
            renamed = pa.array(names + f"-{copy}", table["symbol"].type)
            writer.write_table(table.set_column(place, "symbol", renamed))
    return large


def symbols(inputs: Inputs) -> Iterator[Figure]:
    count = inputs.size(600, 4)
    files = [usual := inputs.file(inputs.symbols[:count]), tenfold(usual)]
    commands = {"forecast": ["--format", "csv"], "backtest": ["--from", TEST_START, "--step", "20"]}
    for command, options in commands.items():
        small, large = (run(TICKERCAST, command, file, *options, watch=True) for file in files)
        each = (large.seconds - small.seconds) / (9 * count)
        note = f"{1000 * each:.1f} ms each, so {MARKET * each / 60:.0f} min for {MARKET:,}; {large.cores}"
        yield multiple(
            f"`{command}` of {10 * count:,} symbols, against {count}", large.seconds, small.seconds, note
        )
        yield Figure("Its peak memory", f"{large.gigabytes:.2f} GB", f"{small.gigabytes:.2f} GB")


def history(inputs: Inputs) -> Iterator[Figure]:
    rows = inputs.size(5000, 300)
    files = [inputs.scratch / "USUAL.csv", inputs.scratch / "LONG.csv"]
    for file, length in zip(files, (rows, 10 * rows), strict=True):
        made_up_bars(length).to_csv(file)
    for command, *options in (["clean"], ["backtest", "--from", "1800-01-01"]):
        small, large = (run(TICKERCAST, command, file, *options) for file in files)
        yield multiple(f"`{command}` of {10 * rows:,} rows, against {rows:,}", large.seconds, small.seconds)


def sizes_while_training(file: str) -> list[tuple[float, float]]:
    """The process's bytes and CPU seconds after each model."""
    process, sizes = psutil.Process(), []

    def note(label: str, done: int, total: int) -> None:
        if label == "Training" and done:
            sizes.append((float(process.memory_info().rss), sum(process.cpu_times()[:2])))

    with listening(note):
        tickercast.train("lstm", file)
    return sizes


def many_models(inputs: Inputs) -> Iterator[Figure]:
    file = inputs.file(inputs.symbols[: inputs.size(30, 10)])
    sizes, seconds = np.transpose(in_own_process(sizes_while_training, file, env={"LOKY_MAX_CPU_COUNT": "1"}))
    settled = len(sizes) // 5
    slope = np.polyfit(range(settled, len(sizes)), sizes[settled:], 1)[0]
    each = (seconds[-1] - seconds[0]) / (len(seconds) - 1)
    yield Figure(
        f"Memory after `train lstm` on {len(sizes)} symbols in one process, against after {settled}",
        f"{sizes[-1] / 1e9:.2f} GB",
        f"{sizes[settled - 1] / 1e9:.2f} GB",
        f"{slope / 1e6:+.1f} MB a model",
        f"{each:.1f} s of CPU a model, so {MARKET * each / 3600:.0f} core-hours for {MARKET:,}",
    )
