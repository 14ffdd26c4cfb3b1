"""Find the table in a web page that was copied as text, menus and all."""

from tickercast.prices.read.dates import is_written_date
from tickercast.prices.read.vocabulary import TERMS, key_of

PAGE_LINES = 3000
"""How far down a page its table must have begun."""
_HEADER_LINES = 30


def table_in_page(text: str) -> str | None:
    """The table's lines alone, if it is far down or its header is broken over lines."""
    head = text.split("\n", PAGE_LINES)[:PAGE_LINES] if "\t" in text else []
    for start, line in enumerate(head):
        term = TERMS.get(key_of(line[:100].split("\t")[0]))
        if not term or term.role != "date":
            continue
        below = range(start + 1, min(start + _HEADER_LINES, len(head)))
        first = next((at for at in below if _is_dated(head[at])), None)
        if first is None:
            continue
        header = _rejoin_header(head[start:first], len(head[first].rstrip().split("\t")))
        if not header and start < _HEADER_LINES:
            break
        above = header or head[start - 2 : first]  # "Date" may end a tall header
        return "\n".join(line for line in above + text.split("\n")[first:] if "\t" in line)
    return None


def _is_dated(line: str) -> bool:
    return "\t" in line and is_written_date(line.split("\t")[0].strip())


def _rejoin_header(lines: list[str], width: int) -> list[str]:
    """Put a pasted header back on one line.

    A button or a tooltip in a header cell is copied with a line break, and perhaps with its words.
    """
    if len(lines[0].split("\t")) >= width:
        return []
    cells = [text.strip() for line in lines for text in line.split("\t") if text.strip()]
    known = [text for text in cells if key_of(text) in TERMS]
    return ["\t".join(names) for names in (cells, known) if len(names) == width][:1]
