import { today } from "../../prices/calendars";
import { planOutcome } from "../../store/planOutcome";
import { savePlan } from "../../store/plans";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/Dialog";
import { dayOf, formatDay, formatMoney, isoDate } from "../../ui/format";
import { asTyped, typedAmount } from "../../ui/typedNumber";
import type { Booked } from "./book";

const box = (label: string, name: string, value?: number, assumed?: number) => (
  <Field
    label={label}
    name={name}
    inputMode="decimal"
    defaultValue={value ? asTyped(value) : ""}
    placeholder={assumed ? formatMoney(assumed) : ""}
  />
);

/** An amount, or undefined for an empty box. */
function amountIn(text: string, near: number, need: string): number | undefined {
  const amount = text.trim() ? typedAmount(text, near) : undefined;
  if (typeof amount === "string") throw new Error(`${need} must be a number above zero, or empty.`);
  return amount;
}

/** Takes the size and the prices that were really traded, and so closes a plan by hand. */
export function EditPlan({ listing, prices, plan, outcome, onClose }: Booked & { onClose: () => void }) {
  const latest = isoDate(Math.max(today() + 1, outcome.day));
  const unit = prices.security.currency && ` (${prices.security.currency})`;
  function save(fields: Record<string, string>) {
    const shares = amountIn(fields.shares, outcome.shares || 100, "The shares");
    const fill = amountIn(fields.fill, outcome.entry, "The entry price");
    const [price, date] = [amountIn(fields.price, outcome.price, "The closing price"), fields.date];
    if (price && !(date >= plan.from && date <= latest))
      throw new Error(`Give the day that you closed it, from ${formatDay(dayOf(plan.from))} up to today.`);
    if (fill && !price && outcome.opened === undefined)
      throw new Error(
        "The prices don't show its entry yet. Give your price once they do, or when you close it.",
      );
    // A plan keeps its figures as they were before any split.
    const exit = price
      ? { date, price: price / planOutcome({ ...plan, exit: { date, price } }, prices).scale }
      : undefined;
    void savePlan(listing, {
      ...plan,
      shares: shares && shares * outcome.scale,
      fill: fill && fill / outcome.scale,
      exit,
    });
  }
  return (
    <FormDialog title={`Your ${listing.symbol} plan`} onSave={save} onClose={onClose}>
      <div class="pair">
        {box("Shares", "shares", outcome.shares)}
        {box(`Entered at${unit}`, "fill", plan.fill && outcome.fill, outcome.fill)}
        {box(`Closed at${unit}`, "price", plan.exit && outcome.price)}
        <Field
          label="Closed on"
          name="date"
          type="date"
          min={plan.from}
          max={latest}
          defaultValue={isoDate(outcome.isLive ? Math.max(today(), outcome.day) : outcome.day)}
        />
      </div>
      <p class="muted small">
        Give the prices that you really got. With no closing price, the plan follows its stop, its target and
        its date.
      </p>
    </FormDialog>
  );
}
