"""The readers that load on demand must work in the built site, under its content policy."""

import gzip
import io

import pandas as pd

from support import made_up_prices


def test_packed_marked_up_and_legacy_files_are_forecast(page, site, saved):
    closes = [made_up_prices(60, seed=seed).bars[["close"]].round(2) for seed in range(4)]
    workbook = io.BytesIO()
    closes[0].to_excel(workbook)
    files = {
        "A.xlsx": workbook.getvalue(),
        "B.json.gz": gzip.compress(
            closes[1].reset_index().to_json(orient="records", date_format="iso").encode()
        ),
        "C.xls": closes[2].reset_index().to_html(index=False).encode(),
        "D.csv": closes[3].to_csv(index_label="日付", header=["終値"]).encode("shift_jis"),
    }
    page.goto(f"{site}?backend=wasm")
    for (name, content), expected in zip(files.items(), closes, strict=True):
        page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})
        assert pd.read_csv(saved(page))["origin_close"][0] == expected["close"].iloc[-1], name
