import { useMemo } from "preact/hooks";
import { count } from "../../support/lists";
import { formatMoney, formatNumber, formatPercent, plural } from "../../ui/format";
import { NumberField } from "../../ui/NumberField";
import { typedAmount } from "../../ui/typedNumber";
import { useAccount } from "../../widgets/usePreference";
import { type Booked, type Tie, tiesOf, totalsOf } from "./book";
import { PlanTable } from "./PlanTable";

function AtRisk({ currency, total, waiting }: ReturnType<typeof totalsOf>[number]) {
  const [account, setAccount] = useAccount(currency);
  return (
    <div class="pair at-risk">
      <dl class="stats">
        <div>
          <dt>Total at risk{!currency && ", in no known currency"}</dt>
          <dd>{formatMoney(total, currency, 100)}</dd>
          {account ? <dd>{formatPercent(total / account, 1)} of your account</dd> : null}
          {waiting > 0 && <dd>{formatMoney(waiting, currency, 100)} of it not yet entered</dd>}
        </div>
      </dl>
      <NumberField
        label={currency ? `Your ${currency} account` : "Your account"}
        placeholder="Its size"
        value={account}
        read={(text) => typedAmount(text, 10_000)}
        onChange={setAccount}
      />
    </div>
  );
}

function Ties({ ties }: { ties: Tie[] }) {
  const listed = (sign: number) =>
    ties
      .filter(({ correlation }) => sign * correlation > 0)
      .map(({ symbol, correlation }) => `${symbol} (${formatNumber(correlation, 2)})`)
      .join(", ");
  return (
    <>
      {listed(1) || <span class="muted">None</span>}
      {listed(-1) && <small>Offset by {listed(-1)}</small>}
    </>
  );
}

/** The plans that are open or waiting, with what they could lose together. */
export function OpenPlans({ plans }: { plans: Booked[] }) {
  const ties = useMemo(() => tiesOf(plans), [plans]);
  const totals = totalsOf(plans, "atRisk");
  const unsized = count(plans, ({ outcome }) => !outcome.shares);
  return (
    <section class="card stack" aria-label="Open plans">
      <h2>Open plans</h2>
      <div class="row totals">
        {totals.map((total) => (
          <AtRisk key={total.currency} {...total} />
        ))}
      </div>
      {unsized > 0 && (
        <p class="notice warn">
          The total leaves out {plural(unsized, "plan")} with no size. Edit a plan to give its shares.
        </p>
      )}
      <PlanTable
        plans={plans}
        more={({ outcome }, at) => ({
          "At risk": formatMoney(outcome.atRisk, outcome.currency, 100),
          "Moves with": <Ties ties={ties[at]} />,
        })}
      />
      <p class="muted small">
        At risk is the loss from the entry to the stop, and a gap can lose more.{" "}
        {totals.length > 1 && "Each currency is totalled apart. "}
        Plans that move together tend to be stopped together. The figure is the correlation of their results,
        where 1 is in lockstep.
      </p>
    </section>
  );
}
