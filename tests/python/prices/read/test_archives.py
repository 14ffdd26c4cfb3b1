import gzip
import io
import zipfile

import openpyxl
import pytest

from tickercast.prices.read import archives

TABLE = b"Date,Close\n2024-01-30,10.5\n2024-01-31,11.25\n"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Code", "Date", "Close"], [500002, "2024-01-30", 10.5], [500002, "2024-01-31", 11.25]):
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.fixture
def read(agreed, tmp_path):
    def read(files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        return agreed([(tmp_path / name, {}) for name in files])

    return read


def test_archives_give_the_files_in_them_and_bad_ones_their_cause(read):
    extras = {"__MACOSX/._A.csv": b"\0\5", "folder/": b"", "terms.pdf": b"%PDF-1.7"}
    packed, several, days, nested, cut_gzip, cut_zip, deep, empty = read(
        {
            "A.csv.gz": gzip.compress(TABLE),
            "all.zip": zipped({"folder/A.csv": TABLE, "B.csv.gz": gzip.compress(TABLE), **extras}),
            "days.zip": zipped({f"EQ{day}0124.CSV": f"SC_CODE,CLOSE\n1,{day}\n" for day in (31, 30)}),
            "book.zip": zipped({"A.xlsx": workbook()}),
            "cut.gz": gzip.compress(TABLE)[:-12],
            "cut.zip": zipped({"A.csv": TABLE})[:-30],
            "deep.gz": gzip.compress(gzip.compress(gzip.compress(gzip.compress(TABLE)))),
            "notes.zip": zipped({"notes.txt": "Nothing here."}),
        }
    )
    assert (packed["symbols"], packed["close"]) == (["A"], [10.5, 11.25])
    assert several["symbols"] == ["A", "B"]
    assert ["terms.pdf" in message for message in several["messages"]] == [True]
    assert (days["date"], days["close"]) == (["2024-01-30", "2024-01-31"], [30, 31])
    assert (nested["symbols"], nested["close"]) == (["500002"], [10.5, 11.25])
    assert "damaged" in cut_gzip["error"]
    assert "damaged" in cut_zip["error"]
    assert "inside archives" in deep["error"]
    assert "notes.txt holds no prices" in empty["error"]


def test_a_changed_digit_fails_its_checksum(read):
    with zipfile.ZipFile(io.BytesIO(workbook())) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    files = {
        "A.zip": zipped({"A.csv": TABLE}, zipfile.ZIP_STORED),
        "A.xlsx": zipped(parts, zipfile.ZIP_STORED),
    }
    assert [found["close"] for found in read(files)] == [[10.5, 11.25]] * 2
    for found in read({name: content.replace(b"11.25", b"11.75") for name, content in files.items()}):
        assert "damaged" in found["error"]


def test_an_archive_of_filler_is_refused_unread(read):
    content = b"symbol,date,close\n" + b"A,2024-01-30,1\n" * 2_500_000
    for found in read({"A.gz": gzip.compress(content), "A.zip": zipped({"A.csv": content})}):
        assert "100 times its size" in found["error"]


def test_an_archive_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(archives, "MOST_BYTES", 100 * 1024**2)  # the browser's
    monkeypatch.setattr(archives, "LIMIT", "100 MB")
    content = bytes(101 * 1024**2)
    for found in read({"A.gz": gzip.compress(content, 1), "A.zip": zipped({"A.csv": content})}):
        assert "unpacks to more than the limit of 100 MB" in found["error"]
