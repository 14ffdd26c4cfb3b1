import csv
import io

import numpy as np
import pandas as pd

from tickercast.support.tables import ROWS_A_PIECE, write_csv


def test_text_that_a_spreadsheet_would_run_stays_text():
    formulas, harmless = ["=1+1", "+A1", "@A", "-B", "\t=1", "\r=1"], ["^GSPC", "EURUSD=X", 'a,"b"']
    symbols = formulas + harmless
    file = io.StringIO()
    write_csv(pd.DataFrame({"symbol": symbols, "date": pd.Timestamp("2024-01-31"), "move": -0.5}), file)
    rows = list(csv.reader(io.StringIO(file.getvalue())))
    assert [row[0] for row in rows[1:]] == [f"'{formula}" for formula in formulas] + harmless
    assert rows[1][1:] == ["2024-01-31", "-0.5"]


def test_a_table_of_many_pieces_has_one_header_and_every_row_in_order():
    rows = 2 * ROWS_A_PIECE + 1
    columns = {"row": np.arange(rows), "price": np.random.default_rng(0).lognormal(size=rows)}
    columns["price"][-2] = np.nan
    file = io.StringIO()
    write_csv(columns, file)
    assert file.getvalue().splitlines()[-2] == f"{rows - 2},"
    written = pd.read_csv(io.StringIO(file.getvalue()))
    pd.testing.assert_frame_equal(written, pd.DataFrame(columns), rtol=1e-14)


def test_an_empty_table_keeps_its_header():
    file = io.StringIO()
    write_csv(pd.DataFrame({"symbol": [], "close": []}), file)
    assert file.getvalue() == "symbol,close\n"
