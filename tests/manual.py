"""The README and the pages under docs/, taken apart."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def code_blocks(page):
    """Each block's language and text."""
    return [(language, code) for _, language, code in _FENCED.findall(page.read_text(encoding="utf-8"))]


def prose(page):
    return _FENCED.sub("", page.read_text(encoding="utf-8"))
