import csv
import io

import pandas as pd

from tickercast.support.tables import write_csv


def test_text_that_a_spreadsheet_would_run_stays_text():
    formulas, harmless = ["=1+1", "+A1", "@A", "-B", "\t=1", "\r=1"], ["^GSPC", "EURUSD=X", 'a,"b"']
    symbols = formulas + harmless
    file = io.StringIO()
    write_csv(pd.DataFrame({"symbol": symbols, "date": pd.Timestamp("2024-01-31"), "move": -0.5}), file)
    rows = list(csv.reader(io.StringIO(file.getvalue())))
    assert [row[0] for row in rows[1:]] == [f"'{formula}" for formula in formulas] + harmless
    assert rows[1][1:] == ["2024-01-31", "-0.5"]
