"""Each page's commands and Python, in order, on made-up prices.

What would train, serve or need more than Yahoo's chart service is checked for its names and options only.
"""

import ast
import inspect
import re
import shlex
from dataclasses import fields
from functools import cache
from itertools import takewhile
from pathlib import Path
from textwrap import dedent

import click
import pandas as pd
import pytest

import tickercast
from fakes import chart, cotahist, history_page, page_rows, quote_line, reply, zipped
from manual import PAGES, code_blocks
from support import made_up_prices, run, stand_in_model
from tickercast import registry
from tickercast.cli import main
from tickercast.families import FAMILIES
from tickercast.prices.options import ReadOptions
from tickercast.settings import Settings

FAMILY = "|".join(FAMILIES)
COSTLY_COMMAND = re.compile(
    rf"^(serve|train|pretrain|find-rate|reproduce)\b|^backtest.* ({FAMILY})( |$)|--s(ource|cheduler)|^rank --"
)
COSTLY_CODE = re.compile(rf'\b(train|pretrain|find_rate|reproduce)\(|backtest\(.*"({FAMILY})"|import keras')


@cache
def prices_of(symbol):
    return made_up_prices(350, symbol, seed=len(symbol), start="2023-01-02")


def make_file(name):
    """What a reader would have under that name. Any other name is a file that the example writes."""
    path, bars = Path(name), prices_of("FILE").bars
    if name == "odd.csv":
        bars[["volume", "close"]].rename_axis("When").to_csv(path, date_format="%d/%m/%Y")
    elif name == "holdings.csv":
        path.write_text("symbol,quantity\nAAPL,10\ncash USD,500\n")
    elif name == "chain.csv":
        strike = round(prices_of("SPY").bars["close"].iloc[-1])
        path.write_text(f"expiry,type,strike,bid,ask\n2024-06-21,put,{strike},2.00,2.10\n")
    elif name == "predictions.csv":
        prices_of("AAPL").bars["close"].shift().rename("prediction").to_csv(path)
    elif "*" in name:
        bars.assign(symbol="500002").to_csv(path)
    elif path.suffix == ".csv":
        bars.to_csv(path)
    elif path.suffix == ".parquet":
        pd.concat(prices_of(one).bars.assign(symbol=one) for one in ("AAPL", "MSFT")).to_parquet(path)
    elif path.suffix == ".html":
        path.write_text(history_page("PAGE", page_rows(prices_of("PAGE"))))
    elif path.suffix == ".ZIP":
        path.write_bytes(zipped(cotahist([quote_line("PETR4", day, 30) for day in bars.index[:40]])))


@pytest.fixture
def desk(tmp_path, monkeypatch, yahoo):
    """An empty folder to work in, a Yahoo that knows every symbol, and some models for AAPL."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    yahoo.otherwise = lambda path: reply(chart(prices_of(path.rpartition("/")[2])))
    for family in ("lstm", "lstm", "gru"):
        registry.promote(stand_in_model("AAPL", family, like="pretrained", cutoff="2024-01-02"))


def commands_in(code):
    for line in code.replace("\\\n", " ").splitlines():
        if found := re.match(r"\s*(?:\$ )?(?:\.venv/bin/)?tickercast (?!is running)(.+)", line):
            yield list(takewhile(lambda word: word not in (">", "|", "&&"), shlex.split(found[1], True)))


def try_command(words):
    for word in words:
        make_file(word)
    if COSTLY_COMMAND.search(" ".join(words)):
        main.get_command(click.Context(main), words[0]).make_context(words[0], words[1:])
    else:
        result = run(*words)
        assert result.exit_code == 0, f"tickercast {shlex.join(words)}\n{result.output}"


def try_code(code, names):
    tree = ast.parse(code)
    for name in re.findall(r'"([\w-]+\.\w+)"', code):
        make_file(name)
    if COSTLY_CODE.search(code):
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and ast.unparse(node.func).count(".") == 1:
                check_call(node)
        tree.body = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    exec(compile(tree, "example", "exec"), names)


def check_call(call):
    owner, name = ast.unparse(call.func).split(".")
    if owner == "tickercast":
        signature, given = inspect.signature(getattr(tickercast, name)), [word.arg for word in call.keywords]
        signature.bind(*call.args, **dict.fromkeys(given))
        options = {field.name for kind in (Settings, ReadOptions) for field in fields(kind)}
        assert set(given) <= {*signature.parameters, *options}, ast.unparse(call)


def try_block(language, code, names):
    if language == "python":
        try_code(dedent(code), names)
    elif language in ("sh", "console"):
        for words in commands_in(code):
            try_command(words)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.slow
def test_the_examples_work(page, desk):
    names = {"tickercast": tickercast, "prices": prices_of("DEMO")}
    for language, code in code_blocks(page):
        try_block(language, code, names)


@pytest.mark.parametrize(
    ("language", "code", "error"),
    [
        ("sh", "tickercast forecast AAPL --horizon 999", AssertionError),
        ("sh", "tickercast train lstm AAPL --epoch 3  # costly", click.NoSuchOption),
        ("python", 'tickercast.forecast("AAPL", days=5)', tickercast.TickercastError),
        ("python", 'tickercast.train("lstm", "AAPL", epoch=3)', AssertionError),
    ],
)
def test_a_wrong_example_is_noticed(desk, language, code, error):
    with pytest.raises(error):
        try_block(language, code, {"tickercast": tickercast})
