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
  const against = (name: string, actual: number, expected: number) => [
    name,
    `${actual} of ${record.count}`,
    `${formatNumber(expected, 1)} by the stated odds`,
  ];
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
    record.count > 0 && against("Stop first", record.stops, record.expectedStops),
    record.count > 0 && against("Target first", record.targets, record.expectedTargets),
  ];
  return (
    <section class="card stack" aria-label="Closed plans">
      <h2>Closed plans</h2>
      <DescriptionList class="stats" items={figures.filter((figure) => figure !== false)} />
      <PlanTable plans={plans} more={(booked) => ({ "Stated odds": <StatedOdds {...booked} /> })} />
      <p class="muted small">
        1R is the loss that was planned at the stop. Results count gaps and known dividends, and no fees.{" "}
        {record.count > 0 &&
          "The counts are of the plans whose date has passed, left to run. It takes dozens to tell skill from luck."}
      </p>
    </section>
  );
}
