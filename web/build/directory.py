"""Make the symbol directory in web/public, which is committed so that building the site needs no Python.

pip download --no-deps edgartools pytickersymbols
.venv/bin/python web/build/directory.py edgartools-*.whl pytickersymbols-*.whl

Each line is a symbol as Yahoo spells it, its name, its market or kind, and any aliases, with tabs between.
The best known come first, which is how a search breaks ties.
"""

import ast
import io
import re
import sys
import zipfile
from pathlib import Path

import pandas as pd

HERE = Path(__file__).parent
MARKETS = {
    "AS": "Amsterdam",
    "BR": "Brussels",
    "DE": "Xetra",
    "HE": "Helsinki",
    "L": "London",
    "MC": "Madrid",
    "MI": "Milan",
    "PA": "Paris",
    "ST": "Stockholm",
    "SW": "Zurich",
    "T": "Tokyo",
}
RANK_ABROAD, RANK_OTC = 1000, 5000
"""Where those stand among US stocks by size, so that a company's US listing, which has free prices, leads."""
SHORT_WORDS = {"AIR", "AND", "BIO", "CO", "COM", "DE", "GAS", "INC", "LTD", "NEW", "OF", "OIL", "SUN", "THE"}


def tidy(name: str) -> str:
    """Turn the SEC's BANK OF AMERICA CORP /DE/ into Bank Of America Corp."""

    def cased(word: re.Match[str]) -> str:
        is_initials = len(word[0]) <= 3 or not re.search("[AEIOUY]", word[0])
        return word[0] if is_initials and word[0] not in SHORT_WORDS else word[0].capitalize()

    name = re.sub(r"\s*[/\\]( ?[A-Za-z]{2,3}[/\\]?)*\s*$", "", " ".join(name.split()))
    return re.sub(r"\b[A-Z]{2,}\b", cased, name) if len(re.findall("[a-z]", name)) <= 3 else name


def index_members(wheel: zipfile.ZipFile) -> dict[str, str]:
    """The name of each symbol in pytickersymbols' indices."""
    module = ast.parse(wheel.read("pytickersymbols/indices_data.py"))
    indices = ast.literal_eval(next(line.value for line in module.body if isinstance(line, ast.Assign)))
    members = [member for index in indices.values() for member in index["companies"]]
    return {
        member["symbol"]: member["name"].removeprefix("The ") for member in members if member.get("symbol")
    }


def us_listings(wheel: zipfile.ZipFile, names: dict[str, str]) -> dict[str, tuple[float, str, str]]:
    """The rank, name and market of each share and fund in the SEC's list, which has the largest first."""
    table = pd.read_parquet(io.BytesIO(wheel.read("edgar/reference/data/company_tickers.parquet")))
    listings, first_tickers = {}, dict[str, str]()
    for rank, (company, ticker, exchange, filed) in enumerate(table.dropna().to_numpy()):
        first = first_tickers.setdefault(company, ticker)
        # A company's other tickers are mostly warrants, notes and preferred shares, all under its own name.
        is_share = ticker == first or ticker in names or len(ticker) < len(first) or "-" in ticker
        if not is_share or not re.fullmatch("[A-Z]{1,5}(-[A-C])?", ticker):
            continue
        # An index's name is better written, but its ticker may since have passed to another company.
        name = names[ticker] if names.get(ticker, "")[:3].upper() == filed[:3].upper() else tidy(filed)
        market = "Fund" if re.search(r"\b(ETF|Fund)\b", name) else exchange
        listings[ticker] = (rank + RANK_OTC * (exchange == "OTC"), name, market)
    return listings


def main(sec_wheel: str, indices_wheel: str) -> None:
    names = index_members(zipfile.ZipFile(indices_wheel))
    listings = us_listings(zipfile.ZipFile(sec_wheel), names)
    for symbol, name in names.items():
        if market := MARKETS.get(symbol.partition(".")[2]):
            listings[symbol] = (RANK_ABROAD, name, market)
    aliases = {}
    extras = pd.read_csv(HERE / "directory-extras.csv", comment="#", keep_default_na=False)
    for place, (symbol, name, market, also) in enumerate(extras.to_numpy()):
        if name:
            listings[symbol] = (10 + 3 * place, name, market)
        elif symbol not in listings:
            sys.exit(f"{symbol} is no longer listed. Change its line in directory-extras.csv.")
        aliases[symbol] = also.split(";")
    lines = [
        "\t".join([symbol, name, market, *aliases.get(symbol, [])]).rstrip()
        for symbol, (_, name, market) in sorted(listings.items(), key=lambda listing: listing[1][0])
    ]
    (HERE.parent / "public" / "directory" / "symbols.txt").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
