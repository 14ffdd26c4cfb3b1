"""A portfolio's figures: as frames, as text and as a notebook's tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

import pandas as pd

from tickercast.forecasts.text import format_price, format_table
from tickercast.prices.calendars import describe_age, iso_date
from tickercast.prices.messages import DATES_NAMED, some_of
from tickercast.prices.notes import notes_on_prices, with_advice
from tickercast.prices.units import HUNDREDTHS
from tickercast.risk.assets import Position
from tickercast.risk.broker_price import disagrees, is_unit_known
from tickercast.risk.crashes import Replay
from tickercast.risk.exchange_rates import ExchangeRate
from tickercast.risk.losses import CONFIDENCE_LEVELS, Risk
from tickercast.risk.market import MARKET_NAME
from tickercast.risk.risk_table import risk_table
from tickercast.risk.series import RULES
from tickercast.risk.valuation import Row, Valuation
from tickercast.support.notebook import as_html
from tickercast.support.plurals import plural

DISCLAIMER = "Dividends count as gains. The next crash may be worse than any of these. Not investment advice."


@dataclass(frozen=True, eq=False, repr=False)
class PortfolioReport:
    """Amounts are in the total's currency. Losses are positive, and a crash's change has its sign."""

    valuation: Valuation
    positions: Sequence[Position]
    risks: dict[int, Risk]
    replays: Sequence[Replay]
    horizon: int
    model: str
    model_notes: Sequence[str]

    @property
    def total(self) -> float:
        return sum(position.value for position in self.positions)

    @property
    def currency(self) -> str:
        return self.valuation.currency

    @property
    def left_out(self) -> list[str]:
        """The holdings that are not in the total."""
        return [row.holding.symbol for row in self.valuation.rows if row.note]

    @property
    def holdings(self) -> pd.DataFrame:
        """Each holding's value and share of the risk at the horizon, by symbol."""
        table = risk_table(self.valuation, self.positions, [self.risks[self.horizon]])[1:]
        return table.set_index("symbol")[["quantity", "value", "risk_share", "es95", "note"]]

    @property
    def crashes(self) -> pd.DataFrame:
        """Each replay's days, the change in the total, and each holding's part of it."""
        symbols = [row.holding.symbol for row in self.valuation.rows]
        rows = [
            [*(pd.Timestamp(iso_date(day)) for day in (one.start, one.end)), sum(one.changes), *one.changes]
            for one in self.replays
        ]
        names = pd.Index([one.name for one in self.replays], name="crash")
        frame = pd.DataFrame(rows, names, ["start", "end", "Total", *symbols])
        return frame.loc[:, [True, True, True, *(not row.note for row in self.valuation.rows)]]

    @property
    def notes(self) -> list[str]:
        """What a reader should know before trusting the figures."""
        valuation = self.valuation
        return [
            *(f"{row.holding.symbol}: {note}" for row in valuation.rows for note in _on_row(row, valuation)),
            *(_on_rate(code, rate, self.currency) for code, rate in valuation.exchange_rates.items()),
            *_on_days(valuation),
            *self.model_notes,
        ]

    @property
    def notes_on_crashes(self) -> list[str]:
        rows = self.valuation.rows
        lacking = [
            row.holding.symbol
            for at, row in enumerate(rows)
            if any(one.stand_ins[at] for one in self.replays)
        ]
        stand_ins = (
            f"{_some(lacking)}: where a crash lacks prices, the {MARKET_NAME} stands in, scaled to the "
            "holding. Where it lacks exchange rates, they are held still."
        )
        return [stand_ins, DISCLAIMER] if lacking else [DISCLAIMER]

    def to_frame(self) -> pd.DataFrame:
        """The table of the site's "Download CSV"."""
        return risk_table(self.valuation, self.positions, list(self.risks.values()))

    def __repr__(self) -> str:
        tables = [format_table(table.to_numpy().tolist(), list(table.columns)) for table in self._tables()]
        return "\n\n".join([self._title(), *tables, "\n".join([*self.notes, *self.notes_on_crashes])])

    def _repr_html_(self) -> str:
        return as_html([self._title(), *self._tables(), *self.notes, *self.notes_on_crashes])

    def _title(self) -> str:
        day = date.fromisoformat(iso_date(self.valuation.day))
        total = f"{self._money(self.total)} {self.currency}".strip()
        without = f", without {_some(self.left_out)}" if self.left_out else ""
        age = describe_age(day, date.today())
        return f"The total was {total} on {day} ({age}){without}. Model: {self.model}."

    def _tables(self) -> list[pd.DataFrame]:
        risk = self.risks[self.horizon]
        changes = {"Low end of the 80% range": risk.change_at(0.1), "High end": risk.change_at(0.9)}
        for confidence in CONFIDENCE_LEVELS:
            changes[f"{confidence}% value at risk"] = -risk.value_at_risk(confidence)
            changes[f"{confidence}% expected shortfall"] = -risk.shortfall(confidence)
        ahead = [
            {f"In {plural(self.horizon, 'trading day')}": name, "Total": self._money(self.total + change)}
            | self._change(change)
            for name, change in changes.items()
        ]
        holdings = [
            {
                "Holding": row.holding.symbol,
                "Quantity": f"{row.holding.quantity:,.12g}",
                "Price": f"{format_price(row.price, row.price)} {row.unit}"
                if row.prices and not row.note
                else "",
                "Value": "left out" if row.note else self._money(position.value),
                "Share of the risk": "" if pd.isna(share) else f"{share:z.0%}",
            }
            for row, position, share in zip(
                self.valuation.rows, self.positions, self.holdings["risk_share"], strict=True
            )
        ]
        crashes = [
            {"If it came again": one.name, "From": iso_date(one.start), "To": iso_date(one.end)}
            | self._change(sum(one.changes))
            | {"Stand-ins": str(sum(one.stand_ins) or "")}
            for one in self.replays
        ]
        return [pd.DataFrame(rows) for rows in (ahead, holdings, crashes)]

    def _change(self, change: float) -> dict[str, str]:
        share = f"{change / self.total:+z.1%}" if self.total > 0 else ""
        return {"Change": f"{'+' * (change > 0)}{self._money(change)}", "%": share}

    def _money(self, amount: float) -> str:
        """Whole units, unless the portfolio is small."""
        return f"{amount:z,.{0 if sum(abs(one.value) for one in self.positions) >= 1000 else 2}f}"


def _on_row(row: Row, valuation: Valuation) -> Iterator[str]:
    holding, prices = row.holding, row.prices
    if row.note:
        yield f"{row.note}. {row.advice}"
    elif prices:
        if row.unit in HUNDREDTHS and not (
            is_unit_known(prices.security) or holding.unit or holding.broker_price
        ):
            unit = HUNDREDTHS[row.unit]
            yield f"Its prices are read as {unit['name']}. If not, give their unit in a column priced_in."
        if disagrees(holding, [row.price, prices.last_closes[-1]], row.unit, valuation.worths):
            yield f"Check the symbol: the broker's price is {holding.broker_price:g}, and ours {row.price:g}."
        yield from map(with_advice, notes_on_prices(prices))


def _on_rate(code: str, found: ExchangeRate, total_in: str) -> str:
    pairs = " and ".join("/".join(pair) for pair in found.pairs)
    source = "with no current series" if found.day is None else f"on {iso_date(found.day)}"
    assumed = found.assumed_volatility
    risk = f" With no history, it is taken to move {assumed:.0%} a year." if assumed else ""
    return f"1 {code} is {found.rate:.6g} {total_in}, from {pairs} {source}.{risk}"


def _on_days(valuation: Valuation) -> Iterator[str]:
    counted = [row.prices for row in valuation.rows if row.prices and not row.note]
    limit = pd.Timestamp(iso_date(valuation.day + RULES["ordinaryLagDays"]))
    ended = [prices.symbol for prices in counted if prices.dates[-1] <= limit]
    if len(ended) < len(counted):
        advice = f" For a later day, give newer prices of {_some(ended)}." if ended else ""
        yield f"The prices end on different days, so all are valued on the last that they share.{advice}"


def _some(symbols: list[str]) -> str:
    return some_of(symbols[:DATES_NAMED], len(symbols))
