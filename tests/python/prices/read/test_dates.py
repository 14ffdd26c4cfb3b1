from datetime import date

import numpy as np
import pytest
from babel.dates import format_date

from tickercast.prices.read.date_forms import MONTHS
from tickercast.prices.read.dates import readings_of
from tickercast.prices.read.vocabulary import VOCABULARY, key_of
from tickercast.spec import load_spec

DATES = [date(2024, month, 13 + month) for month in range(1, 13)]
LANGUAGES = [*VOCABULARY["dateLanguages"], "ja", "ko", "vi"]


def test_no_name_means_two_months_once_its_accents_are_gone():
    for month, names in enumerate(load_spec("months")["months"], 1):
        assert [name for name in names.split(",") if MONTHS[key_of(name)] != month] == []


@pytest.mark.parametrize("style", ["medium", "long"])
def test_dates_are_read_as_each_language_writes_them(style):
    expected = np.array(DATES, "datetime64[D]").astype(int)
    for language in LANGUAGES:
        texts = [format_date(day, style, language) for day in DATES]
        found = readings_of(texts).days[0]
        assert not [text for text, day, right in zip(texts, found, expected, strict=True) if day != right]
