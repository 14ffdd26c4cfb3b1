import pandas as pd
import pytest

from tickercast import TickercastError
from tickercast.risk.holdings_table import read_holdings

HELD = {"AAPL": 1000.5, "0700.HK": -20, "Cash (EUR)": 500}


def read(given, folder, encoding="utf-8"):
    if isinstance(given, str):
        (folder / "mine.csv").write_bytes(given.encode(encoding))
        given = folder / "mine.csv"
    return {holding.symbol: holding.quantity for holding in read_holdings(given).holdings}


@pytest.mark.parametrize(
    "given",
    [
        "symbol,quantity,currency\nAAPL,1000.5,USD\n0700.HK,-20\ncash,500,EUR\n",
        '\ufeffTicker, Shares\r\nAAPL,"1,000"\r\n\r\naapl, 0.5\r\n0700.HK,(20)\r\nCash (EUR),500\r\nTotal,7',
        "sep=;\nSymbol;Stück;Währung\nAAPL;1.000,5;usd\n0700.HK;-20;\nEUR;500;€\nKO;3;\nKO;-3;",
        "AAPL\t1000.5\n0700.HK\t−20\nCASH\t€500\tEUR",
        "AAPL 1,000.5\n0700.HK -20\ncash EUR 500",
        "Shares, at home\n# Saved: 2024-05-08\n\nsymbol;quantity\nAAPL;1000,5\n0700.HK;-20\nCash (EUR);500",
        HELD,
        pd.Series(HELD),
        pd.DataFrame({"Quantity": HELD}),
        pd.DataFrame({"symbol": list(HELD), "quantity": HELD.values(), "currency": ["USD", None, "EUR"]}),
    ],
)
def test_holdings_are_read_as_people_save_them(given, tmp_path):
    assert read(given, tmp_path) == HELD


def test_a_spreadsheets_unicode_text_is_read(tmp_path):
    assert read("symbol\tquantity\r\nKO\t5\r\n", tmp_path, "utf-16") == {"KO": 5}


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ("symbol,quantity\nKO,5\n\nAAPL,ten", r"row 4 \(AAPL\)"),
        ("symbol,quantity\nAAPL,", r"row 2 \(AAPL\) has no quantity"),
        ("symbol,quantity\nAAPL,$500", r"row 2 \(AAPL\)"),
        ("symbol,quantity\nAAPL,40%", r"row 2 \(AAPL\)"),
        ("symbol,quantity\nCash (USD),€40", r"row 2 \(Cash"),
        ("symbol,quantity,type\nKO,1,Stock\nKO,4,Option", r"row 3 \(KO"),
        ("symbol,quantity\n,5", "row 2 has no symbol"),
        ("symbol,quantity\nAAPL,1,000", "row 2 has more cells"),
        ("symbol,quantity,currency\nAAPL,1,000", r"row 2 \(AAPL\).*currency"),
        ("symbol;quantity\nAAPL;1.000", "decimal"),
        ("KO,5\nsymbol,quantity\nAAPL,1", r"row 2 \(symbol\)"),
        ("My list\nsymbol,quantity\nAAPL,ten", r"row 3 \(AAPL\)"),
        ("symbol,weight\nAAPL,0.5", "needs the columns"),
        ("symbol,quantity,side\nAAPL,5,Short", "column side"),
        ("symbol,quantity\n", "nothing is held"),
        ("", "nothing is held"),
        ({"KO": 5, "AAPL": float("nan")}, r"row 2 \(AAPL\)"),
        ({"AAPL": float("inf")}, r"row 1 \(AAPL\)"),
        (dict.fromkeys(map(str, range(3001)), 1), "3,000 rows"),
        (["AAPL"], "a dict or a frame"),
    ],
)
def test_bad_holdings_get_a_message_that_names_the_row(given, named, tmp_path):
    with pytest.raises(TickercastError, match=named):
        read(given, tmp_path)
