"""A portfolio's risk as the table that "Download CSV" saves. The twin of web/src/risk/riskTable.ts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import LEVELS
from tickercast.prices.calendars import iso_date
from tickercast.risk.assets import Position
from tickercast.risk.losses import CONFIDENCE_LEVELS, MAIN_CONFIDENCE, Risk
from tickercast.risk.valuation import Valuation
from tickercast.spec import load_spec

_JUDGE = load_spec("judge")
SCORED_HORIZONS: list[int] = [*_JUDGE["horizons"], *_JUDGE["farHorizons"]]


def risk_table(valuation: Valuation, positions: Sequence[Position], risks: Sequence[Risk]) -> pd.DataFrame:
    """For each horizon, a row for the total, and then one for each holding."""
    return pd.DataFrame([record for risk in risks for record in _records_of(valuation, positions, risk)])


def _records_of(valuation: Valuation, positions: Sequence[Position], risk: Risk) -> list[dict[str, Any]]:
    total, shortfall = sum(position.value for position in positions), risk.shortfall(MAIN_CONFIDENCE)
    common = {
        "origin": pd.Timestamp(iso_date(valuation.day)),
        "horizon": risk.horizon,
        "currency": valuation.currency,
    }
    of_total = {"symbol": "Total", **common, "quantity": np.nan, "value": total, "risk_share": 1}
    for confidence in CONFIDENCE_LEVELS:
        of_total |= {
            f"var{confidence}": risk.value_at_risk(confidence),
            f"es{confidence}": risk.shortfall(confidence),
        }
    of_total |= {f"q{level:g}": total + risk.change_at(level) for level in LEVELS} | {"note": ""}
    of_holdings = [
        {
            "symbol": row.holding.symbol,
            **common,
            "quantity": row.holding.quantity,
            "value": np.nan if row.note else position.value,
            # There is no shortfall to share out in a perfect hedge.
            "risk_share": np.nan if row.note or shortfall <= 0 else part / shortfall or 0,
            f"es{MAIN_CONFIDENCE}": part or np.nan,
            "note": row.note,
        }
        for row, position, part in zip(valuation.rows, positions, risk.parts, strict=True)
    ]
    return [of_total, *of_holdings]
