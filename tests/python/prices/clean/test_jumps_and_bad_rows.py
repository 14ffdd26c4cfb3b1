"""Each kind of trouble, planted in sound bars: what comes back, and what is said beside the forecast."""

import numpy as np
import pandas as pd
import pytest

from support import made_up_prices
from tickercast.prices.clean import clean
from tickercast.prices.hindsight import without_hindsight
from tickercast.prices.notes import notes_on_prices

PRICES = ["open", "high", "low", "close"]
BARS = made_up_prices(300).bars.drop(columns="adj_close").round(2)
CLOSES = BARS[["close"]]
RETURNS = np.diff(np.log(BARS["close"]))
QUIET_ROW = 101 + int(np.abs(RETURNS[100:200]).argmin())


def scaled(rows, where, factor, columns=PRICES):
    rows = rows.copy()
    rows.loc[rows.index[where], rows.columns.intersection(columns)] *= factor
    return rows


def split(rows, row, ratio):
    return scaled(scaled(rows, slice(row), ratio), slice(row), 1 / ratio, ["volume"])


def with_last(rows, **values):
    rows = rows.copy()
    rows.loc[rows.index[-1], list(values)] = list(values.values())
    return rows


def crashed(rows):
    """The price halves exactly, and then swings by 15% a day."""
    return scaled(scaled(rows, slice(QUIET_ROW), 2), slice(QUIET_ROW + 1, QUIET_ROW + 7, 2), 1.15)


def volatile_halving(day):
    """A halving on that day, among closes that move 3% a day."""
    moves = np.where(np.arange(100) == 50, np.log(0.5), 0.03 * (-1) ** np.arange(100))
    days = pd.bdate_range(end=pd.Timestamp(day) + pd.offsets.BDay(49), periods=100)
    return pd.DataFrame({"close": 80 * np.exp(moves.cumsum())}, days)


def penny_closes():
    ticks = np.random.default_rng(0).choice([1, 2, 3], 60, p=[0.5, 0.4, 0.1]).repeat(5)
    return CLOSES.assign(close=ticks / 100)


def halted():
    rows = BARS.copy()
    rows.iloc[-3:] = [*[BARS["close"].iloc[-4]] * 4, 0]
    return rows


SPIKE = scaled(BARS.drop(columns="volume"), [290], 2.4, ["high", "close"])
FIRST_DIGITS = BARS["close"].iloc[-1] // 10
NAMES_OF_NO_SHARE = ("USD_ARS Historical Data", "usdegp_d", "DEXVZUS", "ABC Index", "Gas Futures", "$ABC")
LEFT_OUT = {
    # The rows, the one that is bad, and the note.
    "a last close 100 times its range": (scaled(BARS, [-1], 100, ["close"]), -1, "badClose"),
    "a last close with a wrong digit": (scaled(BARS, [-1], 1.12, ["close"]), -1, "badClose"),
    "a first close 100 times its range": (scaled(BARS, [0], 100, ["close"]), 0, None),
    "a last close and high 100 times the open": (scaled(BARS, [-1], 100, ["high", "close"]), -1, "spike"),
    "a lone last close in pence": (scaled(CLOSES, [-1], 100), -1, "badClose"),
    "a lone last close that lost its point": (scaled(CLOSES, [-1], 1000), -1, "badClose"),
    "a last bar at odds with its adjusted close": (
        scaled(BARS.assign(adj_close=BARS["close"]), [-1], 0.01),
        -1,
        "badClose",
    ),
    "a last bar cut short": (with_last(BARS, close=FIRST_DIGITS), -1, "badClose"),
    "a last close cut short": (with_last(CLOSES, close=FIRST_DIGITS), -1, "cutShort"),
    "a spike that drags the high along": (SPIKE, 290, "spike"),
    "a spike in closes": (scaled(CLOSES, [150], 2), 150, None),
    "a dip in closes": (scaled(CLOSES, [-2], 0.5), -2, "spike"),
    "a close 100 times too large": (scaled(CLOSES, [150], 100), 150, None),
    "a whole bar 10 times too small": (scaled(BARS, [150], 0.1), 150, None),
}
KEPT = {
    # The symbol, its rows, and the notes.
    **{
        f"a last fall of {fall}% in closes": ("A", scaled(CLOSES, [-1], 1 - fall / 100), ["jump"])
        for fall in (50, 57, 67, 75, 80, 90)
    },
    "a halving 20 rows from the end": ("A", split(CLOSES, 280, 2), ["jump"]),
    "a halving that wild days follow": ("A", crashed(CLOSES), ["jump"]),
    "a halving on a day when the market crashed": ("A", volatile_halving("2020-03-09"), ["jump"]),
    "an earlier fall of 57%": ("A", split(CLOSES, QUIET_ROW, 1 / 0.43), []),
    "an earlier fall to a rare ratio": ("A", split(CLOSES, QUIET_ROW, 7), ["jump"]),
    "a last bar down 80% on ordinary volume": ("A", scaled(BARS, [-1], 0.2), ["jump"]),
    **{
        f"a halving of {symbol}": (symbol, split(BARS, QUIET_ROW, 2), [])
        for symbol in ("ABC-USD", "^ABC", "TRY=X", "CL=F", *NAMES_OF_NO_SHARE)
    },
    **{
        f"a halving in the last {rows} bars, on ordinary volume": (
            "A",
            scaled(BARS.assign(volume=1e6), slice(-rows, None), 0.5),
            ["jump"],
        )
        for rows in (1, 20)
    },
    "a tenfold last bar on ordinary volume": ("A", scaled(BARS.assign(volume=1e6), [-1], 10), ["jump"]),
    "a recent halving of a seven-day series": (
        "A",
        split(CLOSES, 295, 2).set_axis(pd.date_range("2020-01-01", periods=300)),
        ["largeMove"],
    ),
    "a halving that is taken back": ("A", scaled(CLOSES, slice(QUIET_ROW, QUIET_ROW + 3), 0.5), []),
    "a spike on a rush of trading": ("A", scaled(scaled(BARS, [150], 2), [150], 20, ["volume"]), []),
    "a flash crash": ("A", scaled(scaled(BARS, [-1], 0.4, ["low"]), [-1], 8, ["volume"]), []),
    "a far low with no volume to go by": ("A", scaled(BARS[PRICES], [-1], 0.5, ["low"]), ["wideBar"]),
    "a halt": ("A", halted(), ["halted"]),
    "a constant price": ("A", CLOSES.assign(close=5.0), ["halted"]),
    "a day saved at noon": (
        "A",
        with_last(BARS, **dict.fromkeys(PRICES, BARS["close"].iloc[-2]), volume=2e5),
        ["partDay"],
    ),
}
ADJUSTED = {
    "below zero": BARS["close"] - BARS["close"].quantile(0.2),
    "near zero": BARS["close"] - BARS["close"].min() + 0.5,
    "rounded to a digit or two": (BARS["close"] / 500).round(2),
    "with one wrong value": BARS["close"] * np.where(np.arange(300) == 150, 100, 1),
    "cut short": BARS["close"].where(np.arange(300) < 299, 1),
}


def kinds(prices):
    return [note.kind for note in notes_on_prices(prices)]


@pytest.mark.parametrize(("rows", "bad", "note"), LEFT_OUT.values(), ids=LEFT_OUT)
def test_a_bad_row_is_left_out_and_rescales_nothing(rows, bad, note):
    prices = clean("A", rows)
    assert prices.bars["adj_close"].to_dict() == BARS["close"].drop(BARS.index[bad]).to_dict()
    assert kinds(prices) == ([note] if note else [])


@pytest.mark.parametrize(("symbol", "rows", "notes"), KEPT.values(), ids=KEPT)
def test_what_could_be_real_is_kept(symbol, rows, notes):
    prices = clean(symbol, rows)
    assert prices.bars[list(rows)].to_numpy().tolist() == rows.to_numpy().tolist()
    assert prices.bars["adj_close"].tolist() == rows["close"].tolist()
    assert kinds(prices) == notes


@pytest.mark.parametrize("ratio", [2, 3, 4, 5, 10, 20, 1 / 2, 1 / 10])
def test_a_split_is_undone_at_once_in_bars_and_after_20_rows_in_closes(ratio):
    for rows, row in ((BARS, 299), (CLOSES, QUIET_ROW)):
        prices = clean("A", split(rows, row, ratio))
        assert np.diff(prices.log_closes) == pytest.approx(RETURNS)
        assert kinds(prices) == ["split"]


def test_the_same_halving_on_an_ordinary_day_is_a_split():
    assert kinds(clean("A", volatile_halving("2019-03-11"))) == ["split"]


def test_a_reverse_split_is_undone_even_if_wild_days_follow():
    assert kinds(clean("A", split(crashed(CLOSES), QUIET_ROW, 1 / 20))) == ["split"]


@pytest.mark.parametrize("rows", [split(CLOSES, QUIET_ROW, 2), crashed(CLOSES)], ids=["split", "crash"])
def test_no_backtest_origin_sees_a_history_that_later_rows_changed(rows):
    prices = clean("A", rows)
    for origin in without_hindsight(prices, np.arange(QUIET_ROW - 1, QUIET_ROW + 23)):
        then = clean("A", rows.iloc[: origin + 1])
        assert np.diff(then.log_closes) == pytest.approx(np.diff(prices.log_closes[: origin + 1]))


@pytest.mark.parametrize("symbol", ["OXY", "ALNY", "SLCA", "OPCH", "SGMO"])
def test_real_crashes_near_a_round_ratio_are_kept(market_data, symbol):
    rows = pd.read_parquet(market_data / "panel" / "us-stocks.parquet", filters=[("symbol", "==", symbol)])
    rows = rows.set_index(pd.DatetimeIndex(rows["date"]))
    for columns in (["close"], [*PRICES, "volume"]):
        assert "split" not in kinds(clean(symbol, rows[columns]))


@pytest.mark.parametrize("rows", [BARS, CLOSES], ids=["bars", "closes"])
def test_a_split_at_an_unusual_ratio_leaves_no_false_move(rows):
    prices = clean("A", split(rows, QUIET_ROW, 1 / 190))
    day = BARS.iloc[QUIET_ROW]
    known = np.log(day["close"] / day["open"]) if "open" in rows else 0
    assert np.diff(prices.log_closes)[QUIET_ROW - 1] == pytest.approx(known, abs=1e-12)
    assert "unknown" in prices.repairs[0].message


def test_ticks_of_a_penny_stock_are_no_splits_and_no_spikes():
    one_tick = CLOSES.assign(close=np.where(np.arange(300) == 100, 0.02, 0.01))
    for rows in (penny_closes(), one_tick):
        prices = clean("A", rows)
        assert prices.bars["adj_close"].tolist() == rows["close"].tolist()
        assert not {"split", "jump"} & {repair.kind for repair in prices.repairs}


@pytest.mark.parametrize(("columns", "factor"), [(["low"], 0.1), (["high"], 2), (["open", "low"], 0.01)])
def test_only_the_price_that_is_far_from_its_bar_is_blanked(columns, factor):
    prices = clean("A", scaled(BARS, [-1], factor, columns))
    assert prices.bars.columns[prices.bars.iloc[-1].isna()].tolist() == columns
    assert kinds(prices) == ["brokenBar"]


def test_ranges_on_another_scale_throughout_cost_no_rows():
    assert clean("A", scaled(BARS, slice(None), 0.945, ["close"])).dates.equals(BARS.index)


@pytest.mark.parametrize("adjusted", ADJUSTED.values(), ids=ADJUSTED)
def test_an_adjusted_close_that_cannot_be_right_gives_way_to_the_quoted_one(adjusted):
    prices = clean("A", BARS.assign(adj_close=adjusted))
    assert np.diff(prices.log_closes) == pytest.approx(RETURNS, abs=0.01)


def test_monthly_dividends_stay_in_the_adjusted_close():
    adjusted = BARS["close"] * 1.02 ** (np.arange(300) // 21)
    prices = clean("A", BARS.assign(adj_close=adjusted))
    assert (prices.bars["adj_close"].tolist(), prices.repairs) == (adjusted.tolist(), ())


def test_a_last_bar_in_pounds_is_kept_and_noted():
    prices = clean("A", scaled(BARS, [-1], 0.01))
    assert (np.diff(prices.log_closes), kinds(prices)) == (pytest.approx(RETURNS), ["units"])


def test_notes_of_one_kind_take_one_line():
    prices = clean("A", split(split(CLOSES, 299, 5), 285, 2))
    [note] = notes_on_prices(prices)
    assert note.message.endswith(f"It could be a 5:1 split. Also {BARS.index[285]:%Y-%m-%d}.")


def test_both_languages_agree_on_all_of_these(agreed, tmp_path):
    files = [("A", rows) for rows, *_ in LEFT_OUT.values()] + [case[:2] for case in KEPT.values()]
    files += [("A", BARS.assign(adj_close=adjusted)) for adjusted in ADJUSTED.values()]
    files += [("A", split(rows, QUIET_ROW, ratio)) for rows in (BARS, CLOSES) for ratio in (3, 1 / 190)]
    files += [("A", volatile_halving("2019-03-11")), ("A", crashed(BARS))]
    files += [("A", penny_closes()), ("A", split(split(CLOSES, 299, 5), 285, 2))]
    paths = [tmp_path / str(at) / f"{symbol}.csv" for at, (symbol, _) in enumerate(files)]
    for path, (_, rows) in zip(paths, files, strict=True):
        path.parent.mkdir()
        rows.rename_axis("date").to_csv(path)
    assert not [found for found in agreed([(path, {}) for path in paths]) if "error" in found]
