import { mean } from "../../support/matrices";
import { DescriptionList } from "../../ui/DescriptionList";
import { formatChance, formatNumber, plural } from "../../ui/format";
import { multipleInWords, profitInWords } from "../../widgets/plans/outcomeInWords";
import { type Booked, oddsRecordOf, totalsOf } from "./book";
import { PlanTable } from "./PlanTable";

function StatedOdds({ plan: { odds, start } }: Booked) {
  return odds ? (
    <>
      Stop {formatChance(odds.stop)}, target {formatChance(odds.target)}
      {start && <small>Entry {formatChance(odds.entry)}</small>}
    </>
  ) : (
    <span class="muted">Not recorded</span>
  );
}

/** The plans that are over, with their results beside the odds that were stated. */
export function ClosedPlans({ plans }: { plans: Booked[] }) {
  const multiples = plans.map(({ outcome }) => outcome.multiple).filter(Number.isFinite);
  const record = oddsRecordOf(plans);
  const figures = [
    ...totalsOf(plans, "profit").map(({ currency, total }) => [
      `Total result ${currency ? `in ${currency}` : "in no known currency"}`,
      profitInWords(total, currency),
    ]),
    multiples.length > 0 && [
      "Average",
      multipleInWords(mean(multiples)),
      `over ${plural(multiples.length, "trade")}`,
    ],
  ];
  return (
    <section class="card stack" aria-label="Closed plans">
      <h2>Closed plans</h2>
      <DescriptionList class="stats" items={figures.filter((figure) => figure !== false)} />
      {record.count > 0 && (
        <p class="small">
          Of {plural(record.count, "trade")} whose date has passed, {record.stops} reached the stop first and{" "}
          {record.targets} the target. The stated odds came to {formatNumber(record.expectedStops, 1)} and{" "}
          {formatNumber(record.expectedTargets, 1)}. It takes dozens of trades to tell skill from luck.
        </p>
      )}
      <PlanTable plans={plans} more={(booked) => ({ "Stated odds": <StatedOdds {...booked} /> })} />
      <p class="muted small">
        1R is the loss that was planned at the stop. Results count gaps and known dividends, and no fees.
      </p>
    </section>
  );
}
