"""The tools that an assistant can call. Each passes its arguments to the public function of its name."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Annotated, Any, Literal

import pandas as pd
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations
from pydantic import Field

import tickercast
from tickercast.forecasts.answers.text import NO_EDGE, OPTIONS_COST_MORE
from tickercast.integrations.mcp.results import MOST_ROWS, ToolResult, answer_of, scores_of
from tickercast.prices.options import ReadOptions
from tickercast.risk.risk_table import SCORED_HORIZONS
from tickercast.spec import load_spec
from tickercast.support.errors import TickercastError

INSTRUCTIONS = """Forecasts of how far a price may move, with their track record. They don't tell which way.
Pass on each result's notes and record, and give no investment advice. Chances (p_…), volatilities and yields
are fractions, and q0.1 is the 10% quantile. Write a percentage that you give as text, such as "3%"."""
TAILS = "From a month ahead, a loss that was given a 1% chance (var99) has been passed more often than that."

Amount = str | float
Paths = str | list[str] | None
Prices = Annotated[str | list[str], Field(description="Symbols such as AAPL or VOD.L, or price files' paths")]
Horizon = Annotated[int | None, Field(description="Trading days ahead, up to a year. 20 by default")]
Until = Annotated[str | None, Field(description="The last day or the expiry, such as 2024-06-21")]
Spot = Annotated[Amount | None, Field(description="The price now, in place of the last close")]
Percent = Annotated[Amount | None, Field(description='Such as "3%"')]
Exercise = Literal["american", "european"] | None
Model = Annotated[str, Field(description="pretrained, a stored model, or a baseline such as walk or garch")]
AsOf = Annotated[str | None, Field(description="A past day to answer from, such as 2024-01-31")]
Reading = Annotated[
    dict[str, Any] | None,
    Field(description='Options for the prices that a note or an error asks for, such as {"day_first": true}'),
]


class Server(MCPServer):
    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """Refuse an unknown argument. The SDK would drop it, and so answer another question."""
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := sorted(arguments.keys() - known)):
                raise ToolError(f"{name} has no argument {unknown[0]}. It takes {', '.join(known)}.")
        return await super().call_tool(name, arguments, context)


server = Server("tickercast", instructions=INSTRUCTIONS, version=version("tickercast"), log_level="WARNING")
tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True))


def _call(
    function: Callable[..., Any], as_of: str | None, reading: dict[str, Any] | None, **rest: Any
) -> Any:
    """Call a public function. Only reading options pass through `reading`, since others write or train."""
    try:
        return function(**rest, **vars(ReadOptions.of({"as_of": as_of} | (reading or {}))))
    except (TickercastError, OSError) as error:
        raise ToolError(str(error)) from error


@tool
def forecast(
    prices: Prices,
    horizon: Horizon = None,
    until: Until = None,
    spot: Spot = None,
    dividend_yield: Percent = None,
    model: Model = "pretrained",
    as_of: AsOf = None,
    reading: Reading = None,
) -> ToolResult:
    """Forecast quantiles of the price, and the odds of closing over 1% down, flat or over 1% up."""
    made = _call(tickercast.forecast, **locals())
    days = made.to_frame()
    is_last = days["horizon"] == days.groupby("symbol", observed=True)["horizon"].transform("max")
    is_on_the_way = days["horizon"].isin(SCORED_HORIZONS) & (len(made) == 1)
    return answer_of(made, days[is_last | is_on_the_way], model)


@tool
def odds(
    prices: Prices,
    price: Annotated[Amount | list[Amount], Field(description='Prices, or changes such as "-5%"')],
    horizon: Horizon = None,
    until: Until = None,
    spot: Spot = None,
    premium: Annotated[Amount | None, Field(description="An option's price for one share")] = None,
    iv: Annotated[Amount | None, Field(description='Its implied volatility, such as "35%"')] = None,
    kind: Literal["call", "put"] | None = None,
    interest: Percent = None,
    dividend_yield: Percent = None,
    exercise: Exercise = None,
    model: Model = "pretrained",
    as_of: AsOf = None,
    reading: Reading = None,
) -> ToolResult:
    """Give the odds of touching a price and closing beyond it. `premium` or `iv` values an option there."""
    made = _call(tickercast.odds, **locals())
    return answer_of(made, made.to_frame(), model, [OPTIONS_COST_MORE] if premium or iv else [])


@tool
def trade(
    prices: Prices,
    stop: Annotated[
        Amount,
        Field(description='A price, "-5%", or "1-in-10" for a 10% chance of a hit. Above the entry, a short'),
    ],
    target: Annotated[Amount, Field(description='A price, or "+10%"')],
    entry: Annotated[Amount | None, Field(description="The price to open at. By default, now")] = None,
    account: Annotated[Amount | None, Field(description="The account's size, to work out the shares")] = None,
    risk: Annotated[Amount | None, Field(description='The share of it to risk, by default "1%"')] = None,
    horizon: Horizon = None,
    until: Until = None,
    spot: Spot = None,
    dividend_yield: Percent = None,
    model: Model = "pretrained",
    as_of: AsOf = None,
    reading: Reading = None,
) -> ToolResult:
    """Size a trade, and give the odds that its stop or its target is touched first. It places no order."""
    made = _call(tickercast.trade, **locals())
    return answer_of(made, made.to_frame(), model, [NO_EDGE])


@tool
def options(
    prices: Prices,
    chain: Annotated[
        Paths, Field(description="A saved chain's path, or several. By default, Yahoo's")
    ] = None,
    until: Until = None,
    spot: Spot = None,
    interest: Percent = None,
    dividend_yield: Percent = None,
    exercise: Exercise = None,
    model: Model = "pretrained",
    as_of: AsOf = None,
    reading: Reading = None,
) -> ToolResult:
    """Give each option in a chain a fair value, odds and a verdict. Those nearest the money come first."""
    made = _call(tickercast.options, **locals())
    contracts = made.to_frame()
    nearest = (contracts["strike"] - contracts["spot"]).abs().sort_values(kind="stable").index
    caveats = [OPTIONS_COST_MORE, load_spec("chains")["record"]]
    if len(contracts) > MOST_ROWS:
        caveats.append("Choose an expiry with `until`, or value a further strike with the odds tool.")
    return answer_of(made, contracts.loc[nearest], model, caveats)


@tool
def strategy(
    prices: Prices,
    leg: Annotated[str | list[str], Field(description='Such as ["sell put 95 @ 1.20", "buy 100 shares"]')],
    until: Until = None,
    horizon: Horizon = None,
    chain: Annotated[Paths, Field(description="A saved chain's path, to price legs with no premium")] = None,
    multiplier: Annotated[
        Amount | None, Field(description="Shares in a contract: the chain's, or 100")
    ] = None,
    spot: Spot = None,
    interest: Percent = None,
    dividend_yield: Percent = None,
    exercise: Exercise = None,
    model: Model = "pretrained",
    as_of: AsOf = None,
    reading: Reading = None,
) -> ToolResult:
    """Give the cost (negative for a credit), limits, odds and fair value of a position held to expiry."""
    made = _call(tickercast.strategy, **locals())
    return answer_of(made, made.to_frame(), model, [OPTIONS_COST_MORE])


@tool
def portfolio(
    holdings: Annotated[
        dict[str, float] | str,
        Field(description='Such as {"AAPL": 10, "XOM": -5, "cash USD": 500}, or a CSV\'s path'),
    ],
    prices: Annotated[str | Sequence[str], Field(description="Price files to use before the store")] = (),
    horizon: Annotated[int, Field(description="Trading days ahead, up to a year")] = 20,
    total_in: Annotated[str | None, Field(description="The total's currency")] = None,
    rates: Annotated[str | Sequence[str], Field(description="Exchange rates such as EUR/USD=1.09")] = (),
    model: Model = "pretrained",
    as_of: AsOf = None,
    reading: Reading = None,
) -> ToolResult:
    """Give the total's quantiles, value at risk (var), shortfall (es) and crashes, and the risk shares."""
    report = _call(tickercast.portfolio, **locals())
    table = report.to_frame()
    crashes = report.crashes.iloc[:, :3].set_axis(["start", "end", "change"], axis="columns").reset_index()
    rows = table[table["horizon"] == horizon]
    riskiest_first = pd.concat([rows[:1], rows[1:].sort_values("es95", key=abs, ascending=False)])
    return answer_of(report, riskiest_first, model, [*report.notes_on_crashes, TAILS], crashes)


@tool
def backtest(
    prices: Prices,
    models: Annotated[
        str | list[str], Field(description="Stored models, baselines, or paths of CSVs of forecasts")
    ] = "pretrained",
    start: Annotated[str | None, Field(description="The first day to forecast from")] = None,
    end: Annotated[str | None, Field(description="The last day to forecast from")] = None,
    step: Annotated[int, Field(description="Trading days between forecasts")] = 1,
    horizons: Annotated[int | Sequence[int], Field(description="By default 1, 5 and 20 days")] = (),
    as_of: AsOf = None,
    reading: Reading = None,
) -> ToolResult:
    """Score models on past prices, beside a random walk. Ratios under 1 beat their baseline."""
    # With `refit=0` a family's name means its stored model, so nothing is trained.
    return scores_of(_call(tickercast.backtest, **locals(), refit=0, keep_forecasts=False))
