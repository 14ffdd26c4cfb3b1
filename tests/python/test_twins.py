"""Code that exists in both languages has the same path in each, and its comments say so truly."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYTHON, SITE = ROOT / "backend/tickercast", ROOT / "web/src"
CLAIM = re.compile(r"twin[\s*]+of[\s*]+([\w/.]*\w)", re.IGNORECASE)


def twin_of(file):
    if file.suffix == ".ts":
        path = re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", str(file.relative_to(SITE)))
        return PYTHON / path.replace("index.ts", "__init__.ts").replace(".ts", ".py")
    path = str(file.relative_to(PYTHON)).replace("__init__", "index").replace(".py", ".ts")
    return SITE / re.sub("_([a-z])", lambda letter: letter[1].upper(), path)


def test_every_twin_that_a_comment_names_has_the_same_path():
    files = [*PYTHON.rglob("*.py"), *SITE.rglob("*.ts")]
    claims = [
        (file, named)
        for file in files
        for named in CLAIM.findall(file.read_text())
        if "/" in named or "." in named
    ]
    assert len(claims) > 50
    for file, named in claims:
        twin = twin_of(file)
        assert twin.is_file(), f"{file} has no twin at {twin}"
        assert twin.match(named) or twin.parent.match(named), f"{file} names {named}, and its twin is {twin}"
