"""Show results in a notebook. All text is escaped, since symbols and models are named by users."""

from collections.abc import Iterable
from html import escape

import pandas as pd

MOST_ROWS = 60
"""As in pandas, a longer frame is shown by its ends."""


def as_html(parts: Iterable[str | pd.DataFrame], most_rows: int | None = MOST_ROWS) -> str:
    """Write each text as a paragraph, and each frame as a table."""
    body = "".join(
        f"<p>{escape(part)}</p>"
        if isinstance(part, str)
        else part.to_html(index=False, border=0, na_rep="–", max_rows=most_rows, escape=True)
        for part in parts
    )
    # Without these classes, Jupyter takes what lies between two dollar signs for a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
