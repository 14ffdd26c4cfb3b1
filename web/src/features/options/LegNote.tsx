import { useMemo } from "preact/hooks";
import { isOption, isQuoted, legAsText } from "../../forecasts/answers/legs";
import type { PricedLeg } from "../../forecasts/answers/strategy";
import { chanceInTheMoney } from "../../forecasts/answers/valuation";
import { isSameOption, priceFor } from "../../forecasts/chains/legs";
import { formatChance, formatPercent } from "../../ui/format";
import { money } from "../../widgets/forecast/phrases";
import type { Pricing } from "./pricing";
import { explainDoubt, VERDICTS } from "./wording";

/** Value a leg. At the chain's price it takes the chain's verdict, which knows the bid and the ask. */
function valuationOf({ leg }: PricedLeg, { valueOption, contracts }: Pricing) {
  if (!isOption(leg) || !isQuoted(leg)) return undefined;
  const listed = contracts?.find((one) => isSameOption(one, leg));
  if (listed && leg.price && leg.price === priceFor(listed, leg.quantity)) return listed;
  const { kind, strike, price = 0, volatility } = leg;
  return valueOption(kind, strike, volatility ? { volatility } : { premium: price });
}

/** An option's verdict, fair value and odds. */
export function LegNote({ priced, pricing }: { priced: PricedLeg; pricing: Pricing }) {
  const [{ leg, fairPrice, pTouch, isFar }, { forecast, ahead, assumed }] = [priced, pricing];
  const valuation = useMemo(() => valuationOf(priced, pricing), [legAsText(leg), pricing]);
  if (!isOption(leg)) return null;
  const {
    verdict,
    impliedVolatility,
    fairVolatility,
    doubt = isFar ? "farStrike" : undefined,
  } = valuation ?? {};
  const isAtMid = valuation && leg.price && valuation.premium !== leg.price;
  return (
    <div class="leg-note">
      <p>
        {valuation && (
          <span class={`badge ${verdict ?? ""}`}>{verdict ? VERDICTS[verdict] : "No verdict"}</span>
        )}{" "}
        Fair value <b>{money(forecast, fairPrice)}</b>
        {leg.volatility && (
          <>
            {" "}
            for a premium of <b>{money(forecast, priced.price)}</b>
          </>
        )}
        {!valuation && ", until you type the premium"}
      </p>
      {impliedVolatility && fairVolatility ? (
        <p>
          Implied volatility <b>{formatPercent(impliedVolatility, 1)}</b>
          {isAtMid ? " at the mid price" : ""}, ours <b>{formatPercent(fairVolatility, 1)}</b>
        </p>
      ) : null}
      <p>
        Touches it <b>{formatChance(pTouch)}</b> · Ends in the money{" "}
        <b>{formatChance(chanceInTheMoney(forecast, ahead.horizon, leg.kind, leg.strike))}</b>
      </p>
      {doubt && <p class="doubt">{explainDoubt(doubt, assumed)}</p>}
      {verdict === "underpriced" && !pricing.contracts && (
        <p>Options are seldom underpriced, so check the expiry, the earnings date and the price now.</p>
      )}
    </div>
  );
}
