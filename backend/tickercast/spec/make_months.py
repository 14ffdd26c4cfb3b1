"""Write months.json from the Unicode CLDR, by way of Babel: `python -m tickercast.spec.make_months`.

Both languages read that file, so a date reads the same whichever locales a browser happens to carry.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from babel import Locale

from tickercast.spec import load_spec

SHORT_FORMS = (3, 4, 5)
"""Programs cut names to these lengths, whatever the language's own abbreviation."""


def names_in(contexts: Mapping[str, Any]) -> Iterator[tuple[int, str]]:
    """Each month's or weekday's number and name, in full and abbreviated, in a date and standing alone."""
    for widths in contexts.values():
        for width in ("wide", "abbreviated"):
            for number, name in widths[width].items():
                if not any(letter.isdigit() for letter in name):
                    yield number, name.lower().removeprefix("de ").removeprefix("d’").rstrip(".")


def with_short_forms(names: set[tuple[int, str]]) -> dict[str, int]:
    """A name that could mean two numbers is left out, and a real name beats one that was cut short."""
    whole, cut = defaultdict(set), defaultdict(set)
    for number, name in names:
        whole[name].add(number)
        for length in SHORT_FORMS if name.isalpha() and name[0] < "\u0500" else ():  # Latin, Greek, Cyrillic
            cut[name[:length]].add(number)
    return {name: min(numbers) for name, numbers in sorted((cut | whole).items()) if len(numbers) == 1}


def main() -> None:
    locales = [Locale.parse(code) for code in load_spec("vocabulary")["dateLanguages"]]
    months = with_short_forms({pair for locale in locales for pair in names_in(locale.months)})
    weekdays = {name for locale in locales for _, name in names_in(locale.days)}
    weekdays |= {name[:3] for name in weekdays if name.isascii()}
    spec = {
        "about": "Made by make_months.py from the Unicode CLDR. Names are separated by commas.",
        "months": [",".join(name for name in months if months[name] == month) for month in range(1, 13)],
        "weekdays": ",".join(sorted(weekdays)),
    }
    text = json.dumps(spec, ensure_ascii=False, indent=2)
    Path(__file__).with_name("months.json").write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
