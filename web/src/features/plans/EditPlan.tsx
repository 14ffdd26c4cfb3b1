import { today } from "../../prices/calendars";
import { planOutcome } from "../../store/planOutcome";
import { savePlan } from "../../store/plans";
import { FormDialog } from "../../ui/Dialog";
import { dayOf, formatDay, isoDate } from "../../ui/format";
import { asTyped, typedAmount } from "../../ui/typedNumber";
import { orderInWords } from "../../widgets/plans/outcomeInWords";
import type { Booked } from "./book";

/** An amount, or undefined for an empty box. */
function amountIn(text: string, near: number, need: string): number | undefined {
  const amount = text.trim() ? typedAmount(text, near) : undefined;
  if (typeof amount === "string") throw new Error(`${need} must be a number above zero, or empty.`);
  return amount;
}

/** Takes the size that was really traded, and the exit of a plan that was closed by hand. */
export function EditPlan({ listing, prices, plan, outcome, onClose }: Booked & { onClose: () => void }) {
  const latest = isoDate(Math.max(today() + 1, outcome.day));
  function save(fields: Record<string, string>) {
    const shares = amountIn(fields.shares, outcome.shares || 100, "The shares");
    const [price, date] = [amountIn(fields.price, outcome.price, "The price"), fields.date];
    if (price && !(date >= plan.from && date <= latest))
      throw new Error(`Give the day that you closed it, from ${formatDay(dayOf(plan.from))} up to today.`);
    // A plan keeps its figures as they were before any split.
    const exit = price
      ? { date, price: price / planOutcome({ ...plan, exit: { date, price } }, prices).scale }
      : undefined;
    void savePlan(listing, { ...plan, shares: shares && shares * outcome.scale, exit });
  }
  return (
    <FormDialog title={`${listing.symbol}: ${orderInWords(outcome, prices)}`} onSave={save} onClose={onClose}>
      <label class="field">
        <span>Shares</span>
        <input
          name="shares"
          inputMode="decimal"
          defaultValue={outcome.shares ? asTyped(outcome.shares) : ""}
        />
      </label>
      <div class="pair">
        <label class="field">
          <span>Closed at {prices.security.currency && `(${prices.security.currency})`}</span>
          <input
            name="price"
            inputMode="decimal"
            autofocus
            defaultValue={plan.exit ? asTyped(outcome.price) : ""}
          />
        </label>
        <label class="field">
          <span>Closed on</span>
          <input
            name="date"
            type="date"
            min={plan.from}
            max={latest}
            defaultValue={isoDate(outcome.isLive ? Math.max(today(), outcome.day) : outcome.day)}
          />
        </label>
      </div>
      <p class="muted small">
        Give a price if you closed it yourself, or were filled at another than is shown. Without one, the plan
        follows its stop, its target and its date.
      </p>
    </FormDialog>
  );
}
