import { useState } from "preact/hooks";
import { naiveInput, nameOf, type Specification } from "../../../regression/examples";
import { formulaOf, type Line, predict, type Scores } from "../../../regression/line";
import { Field } from "../../../ui/Field";
import { formatPercent } from "../../../ui/format";
import { asTyped, typedNumber } from "../../../ui/typedNumber";
import { capital, significant } from "./formatting";
import { DescriptionList } from "../../../ui/DescriptionList";

interface Props {
  spec: Specification;
  line: Line;
  scores: Scores;
}

function compared(excess: number): string {
  if (Math.abs(excess) < 0.00005) return "Yours is the same";
  return `Yours is ${formatPercent(Math.abs(excess), 2)} ${excess < 0 ? "lower" : "higher"}`;
}

export function Errors({ spec, scores }: { spec: Specification; scores?: Scores }) {
  const beside = (other?: number) => (scores && other ? compared(scores.error / other - 1) : "\u00a0");
  const columns: [string, number | undefined, string][] = [
    ["Your line", scores?.error, "Test error (RMSE)"],
    ["Least squares", scores?.leastSquares, beside(scores?.leastSquares)],
    [`${capital(spec.target)} = ${nameOf(naiveInput(spec))}`, scores?.naive, beside(scores?.naive)],
  ];
  const items = columns.map(([name, error, remark]) => [name, significant(error ?? NaN), remark]);
  return <DescriptionList class="stats lab-errors" items={items} />;
}

/** A form that predicts from typed values. `start` is where the fields begin: the latest day's values. */
export function TryIt({ spec, line, start }: Omit<Props, "scores"> & { start: number[] }) {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const texts = spec.inputs.map((input, i) => typed[input] ?? asTyped(Number(start[i].toPrecision(7))));
  const values = texts.map((text, i) => typedNumber(text, { near: start[i] }));
  return (
    <section class="card stack">
      <h2>Try a value</h2>
      {spec.inputs.map((input, i) => (
        <Field
          key={input}
          label={input.endsWith("-1") ? `If ${nameOf(input)} was` : `If the ${input} is`}
          inputMode="decimal"
          value={texts[i]}
          onInput={(event) => setTyped({ ...typed, [input]: event.currentTarget.value })}
        />
      ))}
      <DescriptionList
        class="stats"
        items={[[`Predicted ${spec.target}`, <output>{significant(predict(line, values), 6)}</output>]]}
      />
    </section>
  );
}

function Crossing({ spec, line }: Props) {
  const {
    slopes: [slope],
    intercept,
  } = formulaOf(line);
  const at = intercept / (1 - slope);
  if (spec.inputs.length > 1 || naiveInput(spec) !== spec.inputs[0] || !(at > 0 && at < Infinity))
    return null;
  const [target, input] = [spec.target, nameOf(spec.inputs[0])];
  return (
    <p>
      The line crosses “{target} = {input}” at {significant(at, 4)}. Past that, every prediction is{" "}
      {slope < 1 ? "below" : "above"} {input.startsWith("y") ? input : `the ${input}`}. That comes from the
      slope of {significant(slope, 6)}, and is no signal to {slope < 1 ? "sell" : "buy"}.
    </p>
  );
}

export function Explanation(props: Props) {
  const { spec, scores } = props;
  const { target, inputs, split } = spec;
  const naive = nameOf(naiveInput(spec));
  const hindsight = inputs.filter((input) => !input.endsWith("-1") && input !== "open");
  const explained = (share: number) => (share > 0 ? formatPercent(Math.min(share, 0.9999), 2) : "none");
  return (
    <section class="card stack tight lab-why">
      <h2>Why a close fit is no trading edge</h2>
      <p>
        On the test days the line explains <b>{explained(scores.ofLevel)}</b> of the {target}'s level.
        {target !== "volume" &&
          " That is easy: prices wander far over the years, and only a little in a day."}{" "}
        What counts is the move from {naive.startsWith("y") ? naive : `the ${naive}`} to the {target}, and of
        that it explains <b>{explained(scores.ofMove)}</b>.
        {scores.rightSide >= 0 &&
          ` It calls the move's direction right ${formatPercent(scores.rightSide)} of the time; always calling the commoner side gets ${formatPercent(scores.commonerSide)}.`}
      </p>
      {hindsight.length > 0 && (
        <p class="notice warn">
          <strong>Hindsight.</strong> Today's {hindsight.join(", ")} can't be known until the day is over, too
          late to trade on.
        </p>
      )}
      {["high", "low"].includes(target) && (
        <p>A day's high is never under its open, nor its low over it, so calling that side takes no skill.</p>
      )}
      {split === "shuffled" && (
        <p>Shuffling lets the line learn from days that come after those it is tested on. No trader can.</p>
      )}
      <Crossing {...props} />
    </section>
  );
}
