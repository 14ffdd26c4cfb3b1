"""Seeded files in random dress, whole and damaged."""

import csv
import io
import random

import pytest

from support import made_up_prices

pytestmark = pytest.mark.slow

HEADERS = {
    "date": ["Date", "Data", "Fecha", "日期", "<DATE>", "timestamp"],
    "open": ["Open", "Abertura", "Eröffnung", "开盘价"],
    "high": ["HIGH", "Máximo", "Plus haut", "Najwyższy"],
    "low": ["low", "Mínima", "Tief", "最低"],
    "close": ["Close", "Close/Last", "Clôture", "Zamknięcie", "收盘"],
    "volume": ["Volume", "Vol.", "Wolumen", "成交量"],
}
DATES = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%y",
    "%d.%m.%Y",
    "%b %d, %Y",
    "%d-%b-%y",
    "%Y%m%d",
    "%Y-%m-%dT16:00:00-05:00",
]
DEBRIS = [
    *',;\t\n"-.:/ 0919eM%$é年',
    "",
    "",
    "null",
    "\r\n",
    "1e999",
    "Close",
    "\n\n",
    "2024-13-45",
    "\u00a0",
]


def dressed(seed):
    """A file's text, and the bars that it holds."""
    choose = random.Random(seed)
    bars = (made_up_prices(40, seed=seed).bars * choose.choice([0.1, 1, 300])).round(2)
    group, mark = choose.choice([("", "."), (",", "."), (".", ","), ("\u00a0", ","), ("'", ".")])
    money, dates = choose.choice(["{}", "{}", "${}", "{} €"]), choose.choice(DATES)
    roles = ["date", "close", *choose.sample(["open", "high", "low", "volume"], choose.randint(0, 4))]
    choose.shuffle(roles)

    def written(role, date):
        if role == "date":
            return date.strftime(dates)
        number = f"{bars.loc[date, role]:,.2f}".translate({ord(","): group, ord("."): mark})
        return number if role == "volume" else money.format(number)

    text = io.StringIO()
    text.write(choose.choice(["", "Prices, exported 2024-03-01\n\n"]))
    quoting = choose.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ends = choose.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(text, delimiter=choose.choice(",;\t|"), quoting=quoting, lineterminator=ends)
    writer.writerow(choose.choice(HEADERS[role]) for role in roles)
    writer.writerows(
        [written(role, date) for role in roles] for date in bars.index[:: choose.choice([1, -1])]
    )
    return text.getvalue() + choose.choice(["", "Source: made up"]), bars[[r for r in roles if r != "date"]]


def damaged(seed):
    choose, (text, _) = random.Random(-seed), dressed(seed)
    for _ in range(choose.randint(1, 6)):
        at = int(len(text) * choose.random() ** 2)
        text = text[:at] + choose.choice(DEBRIS) + text[at + choose.choice([0, 1, 1, 8]) :]
    return text[: choose.choice([None, None, choose.randrange(len(text))])]


def save(text, seed, folder):
    (folder / f"{seed}.csv").write_bytes(text.encode(["utf-8", "utf-8-sig", "utf-16"][seed % 3]))
    return folder / f"{seed}.csv", {}


def test_a_file_in_any_dress_gives_its_bars_in_both_languages(agreed, tmp_path):
    files = [dressed(seed) for seed in range(150)]
    outcomes = agreed([save(text, seed, tmp_path) for seed, (text, _) in enumerate(files)])
    for (text, bars), found in zip(files, outcomes, strict=True):
        assert found.get("date") == list(bars.index.strftime("%Y-%m-%d")), (text, found)
        assert {role: found[role] for role in bars} == bars.to_dict("list"), text


def test_a_damaged_file_gives_the_same_prices_or_message_in_both_languages(agreed, tmp_path):
    outcomes = agreed([save(damaged(seed), seed, tmp_path) for seed in range(300)])
    assert 30 < sum("error" in found for found in outcomes) < 270
