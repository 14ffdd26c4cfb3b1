import type { ComponentChildren } from "preact";
import { href } from "../../navigation/route";
import { paramsOf } from "../../store/listing";
import type { PlanOutcome } from "../../store/planOutcome";
import { deletePlan, planKey } from "../../store/plans";
import { DialogButton } from "../../ui/Dialog";
import { IconButton } from "../../ui/Button";
import { dayOf, formatDay, formatMoney } from "../../ui/format";
import {
  doubtsInWords,
  multipleInWords,
  orderInWords,
  profitInWords,
} from "../../widgets/plans/outcomeInWords";
import { planParams } from "../../widgets/plans/planParams";
import type { Booked } from "./book";
import { EditPlan } from "./EditPlan";

const STATES: Record<PlanOutcome["state"], [label: string, tone: string]> = {
  waiting: ["Waiting for entry", "warn"],
  open: ["Open", "info"],
  stop: ["Stopped out", "bad"],
  both: ["Stopped out", "bad"],
  target: ["Target hit", "good"],
  ended: ["Time ran out", ""],
  missed: ["Never entered", ""],
  closed: ["Closed by you", ""],
};

/** Cells by their column's title. */
export type Cells = Record<string, ComponentChildren>;

function cellsOf({ plan, outcome }: Booked): Cells {
  const { state, isLive, profit, multiple, dividends } = outcome;
  const [entry, stop, target, fill, price] = (["entry", "stop", "target", "fill", "price"] as const).map(
    (name) => formatMoney(outcome[name], "", outcome.entry),
  );
  const isGap = (state === "stop" && price !== stop) || (state === "target" && price !== target);
  const hasSize = !Number.isNaN(profit);
  return {
    "Stop · target": (
      <>
        {stop} · {target}
        <small>until {formatDay(dayOf(plan.until))}</small>
      </>
    ),
    Status: (
      <>
        <span class={`badge ${STATES[state][1]}`}>{STATES[state][0]}</span>
        <small>
          {price} on {formatDay(outcome.day, { year: !isLive })}
        </small>
        {isGap && <small>Filled in a gap</small>}
        {fill !== entry && (
          <small>
            Entered at {fill}
            {!plan.fill && ", in a gap"}
          </small>
        )}
      </>
    ),
    [isLive ? "Result so far" : "Result"]: Number.isNaN(multiple) ? (
      "–"
    ) : (
      <>
        <b class={multiple > 0 ? "up" : multiple < 0 ? "down" : ""}>
          {hasSize ? profitInWords(profit, outcome.currency) : multipleInWords(multiple)}
        </b>
        <small>
          {hasSize ? multipleInWords(multiple) : "No size"}
          {dividends > 0 && ", with dividends"}
        </small>
      </>
    ),
  };
}

function Row({ booked, cells }: { booked: Booked; cells: Cells }) {
  const { listing, prices, plan, outcome } = booked;
  const [order, doubts] = [orderInWords(outcome, prices), doubtsInWords(outcome)];
  const [name, verb] = [`${listing.symbol}: ${order}`, outcome.state === "open" ? "Close or edit" : "Edit"];
  return (
    <tr>
      <th scope="row">
        <a href={href("forecast", { ...paramsOf(listing), ...planParams(plan, prices) })}>{listing.symbol}</a>
        <small>{order}</small>
        {doubts && <small class="doubts">{doubts}</small>}
      </th>
      {Object.entries(cells).map(([title, cell]) => (
        <td key={title} data-title={title}>
          {cell}
        </td>
      ))}
      <td class="number">
        <DialogButton
          kind="quiet"
          aria-label={`${verb} ${name}`}
          dialog={(onClose) => <EditPlan {...booked} onClose={onClose} />}
        >
          {verb}
        </DialogButton>
        <IconButton icon="trash" label={`Delete ${name}`} onClick={() => deletePlan(listing, plan)} />
      </td>
    </tr>
  );
}

/** A row for each of one or more plans, with `more` cells after those that every plan has. */
export function PlanTable({ plans, more }: { plans: Booked[]; more: (booked: Booked, at: number) => Cells }) {
  const cells = plans.map((booked, at) => ({ ...cellsOf(booked), ...more(booked, at) }));
  return (
    <table class="plans">
      <thead>
        <tr>
          {["Plan", ...Object.keys(cells[0])].map((title) => (
            <th key={title}>{title}</th>
          ))}
          <th>
            <span class="visually-hidden">Edit or delete</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {plans.map((booked, at) => (
          <Row key={`${booked.listing.id} ${planKey(booked.plan)}`} booked={booked} cells={cells[at]} />
        ))}
      </tbody>
    </table>
  );
}
