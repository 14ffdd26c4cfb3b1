import pytest

from tickercast.server.admin.wording import in_fields


@pytest.mark.parametrize(
    ("kind", "advice", "said"),
    [
        ("train", "Lower `rate`.", "Lower “Learning rate”."),
        ("reproduce", "Lower `rate`.", "Lower the command line’s `--rate`."),
        ("backtest", "Give it with `extras`.", "Give it with the command line’s `--with`."),
        ("backtest", "; change `start` or `end`.", "; change “First day”."),
        ("judge", "Choose `horizons` among those.", "Choose “Days ahead” among those."),
    ],
)
def test_advice_names_a_field_only_if_the_jobs_own_form_has_it(kind, advice, said):
    assert in_fields(advice, kind) == said
