import { useState } from "preact/hooks";
import { totalOf } from "../../../risk/assets";
import type { Figures } from "../../../risk/figures";
import { isCounted } from "../../../risk/holdings";
import { allWeights, fitted, isWeighed, type Mix, sumOfWeights, type Target } from "../../../risk/mix";
import { riskShares } from "../../../risk/riskTable";
import { cashIn, type Trial } from "../../../risk/whatIf";
import { Button } from "../../../ui/Button";
import { formatDay, formatNumber, formatPercent } from "../../../ui/format";
import { NumberField } from "../../../ui/NumberField";
import { Segmented } from "../../../ui/Segmented";
import { bothReadings, typedNumber } from "../../../ui/typedNumber";
import { useForm } from "../../../ui/useForm";
import type { Analysis, Row } from "../analysis";
import { SymbolField } from "./HoldingForms";
import { money, symbolsOf } from "./labels";
import { NoPrices } from "./StepForm";
import "./mix.css";

const RULES = [
  ["typed", "My weights"],
  ["equalWeights", "Equal weights"],
  ["equalRisk", "Equal risk"],
] as const;

const WHY_KEPT = {
  short: "a short is not part of an equal mix",
  hedge:
    "a hedge moves against the others, and would have an equal share of the risk only by cancelling them out",
  steady:
    "a holding that barely moves, such as a money fund, would need nearly all the money to match the others' risk",
};

const MOST_PERCENT = 1000;
/** Among more than this, whole percents of the risk are too coarse to compare. */
const MANY_ROWS = 12;
/** Weights that are nearer than this to 100% are shown as that. */
const UNSEEN_WEIGHT = 0.0005;

interface Props {
  mix: Mix;
  target: Target;
  trial: Trial;
  basis: Analysis;
  compared?: { before: Figures; after: Figures };
  /** The day that the risk is measured on. */
  day: number;
  onChange: (mix: Mix) => void;
  /** Takes a symbol that is not held out of the mix. */
  onRemove: (symbol: string) => void;
}

function readPercent(text: string): number | string {
  const percent = bothReadings(text)?.[0] ?? typedNumber(text);
  return Math.abs(percent) <= MOST_PERCENT ? percent : "Type a percent.";
}

function Shift({ from, to, decimals }: { from: number; to: number; decimals?: number }) {
  return (
    <td class="number">
      <b>{formatPercent(to, decimals)}</b>
      <small>now {formatPercent(from, decimals)}</small>
    </td>
  );
}

function WeightsTable({ mix, target, trial, basis, compared, onChange, onRemove }: Props) {
  const { rows, positions, currency } = basis;
  const [total, newTotal] = [totalOf(positions), totalOf(trial.positions)];
  const [risks, newRisks] = compared
    ? [compared.before, compared.after].map(({ risk }) => riskShares(rows, risk))
    : [[], []];
  const today = allWeights(basis);
  const given = mix.rule === "typed" ? mix.typed : target.weights;
  const ownCash = cashIn(basis);

  function type(symbol: string, percent?: number) {
    const typed = new Map(given).set(symbol, (percent ?? NaN) / 100);
    onChange({ ...mix, rule: "typed", typed });
  }

  function line({ holding: { symbol, quantity } }: Row, i: number) {
    return (
      <tr key={symbol}>
        <th scope="row">
          {symbol}
          {!quantity && (
            <Button kind="link" aria-label={`Remove ${symbol}`} onClick={() => onRemove(symbol)}>
              Remove
            </Button>
          )}
        </th>
        <td>
          <NumberField
            label={`Target weight of ${symbol}`}
            value={Number((100 * (given.get(symbol) ?? NaN)).toPrecision(12))}
            placeholder={formatNumber(100 * (today.get(symbol) ?? 0), 1)}
            suffix="%"
            decimals={2}
            needsSigns={quantity < 0}
            read={readPercent}
            onChange={(percent) => type(symbol, percent)}
          />
        </td>
        <Shift from={positions[i].value / total} to={trial.positions[i].value / newTotal} decimals={1} />
        <Shift from={risks[i]} to={newRisks[i]} decimals={rows.length > MANY_ROWS ? 1 : 0} />
      </tr>
    );
  }

  const largestFirst = [...rows.keys()].sort(
    (a, b) => Math.abs(positions[b].value) - Math.abs(positions[a].value),
  );
  return (
    <table class="mix">
      <thead>
        <tr>
          <th>Holding</th>
          <th>Target</th>
          <th class="number">Weight</th>
          <th class="number">Risk</th>
        </tr>
      </thead>
      <tbody>
        {largestFirst.map((i) => isWeighed(rows[i], currency) && line(rows[i], i))}
        <tr>
          <th scope="row">{currency ? `Cash (${currency})` : "Cash"}</th>
          <td class="muted">The rest</td>
          <Shift from={ownCash / total} to={(ownCash + trial.toCash) / newTotal} decimals={1} />
          <td />
        </tr>
      </tbody>
    </table>
  );
}

/** What the typed weights add up to, and the way to make that 100%. */
function Sum({ mix, target: { weights }, basis, onChange }: Props) {
  const whole = sumOfWeights(basis, weights);
  const fit = Math.abs(whole - 1) > UNSEEN_WEIGHT && fitted(basis, weights);
  return (
    <div class="row spread mix-sum">
      <p class="small" role="status">
        The targets add up to <b>{formatPercent(whole, 1)}</b>.
      </p>
      {fit && (
        <Button onClick={() => onChange({ ...mix, typed: fit.weights })}>
          {fit.keepsGiven ? "Fit the others to 100%" : "Scale to 100%"}
        </Button>
      )}
    </div>
  );
}

function Exceptions({ target: { kept, isUnequal }, basis: { rows } }: Props) {
  const leftOut = rows.filter((row) => !isCounted(row) && row.holding.quantity);
  return (
    <>
      {isUnequal && (
        <p class="notice warn">
          <strong>Not equal.</strong> These holdings offset each other so much that no weights were found that
          give them equal shares of the risk. These are the nearest.
        </p>
      )}
      {Object.entries(WHY_KEPT).map(([why, reason]) => {
        const some = rows.filter(({ holding }) => kept.get(holding.symbol) === why);
        return (
          some.length > 0 && (
            <p key={why} class="notice">
              No change to {symbolsOf(some)}: {reason}.
            </p>
          )
        );
      })}
      {leftOut.length > 0 && (
        <p class="notice warn">
          The mix leaves out {symbolsOf(leftOut)}, as the total does. Weights are shares of the rest.
        </p>
      )}
    </>
  );
}

export function MixForm(props: Props) {
  const { mix, basis, day, onChange } = props;
  const about = {
    typed: "Type the share of the total that you want in each. An empty box leaves a holding as it is.",
    equalWeights: "The same amount of money in each, as nearly as whole shares and lots allow.",
    equalRisk: `The same share of the risk by ${formatDay(day)} from each, as nearly as whole shares and lots allow.`,
  };
  const ownCash = cashIn(basis);
  return (
    <>
      <Segmented
        label="Mix"
        options={RULES}
        value={mix.rule}
        onChange={(rule) => onChange({ ...mix, rule })}
      />
      <p class="muted small">{about[mix.rule]}</p>
      <WeightsTable {...props} />
      {mix.rule === "typed" ? (
        <Sum {...props} />
      ) : (
        ownCash > 0 && (
          <label class="check small">
            <input
              type="checkbox"
              checked={mix.investsCash}
              onChange={({ currentTarget }) => onChange({ ...mix, investsCash: currentTarget.checked })}
            />
            Also invest my {money(ownCash, basis.currency)} of cash
          </label>
        )
      )}
      <Exceptions {...props} />
    </>
  );
}

/** `onAdd` says whether there are prices for the symbol. */
export function AddToMix({ onAdd }: { onAdd: (symbol: string) => boolean }) {
  const [unknown, setUnknown] = useState<string>();
  const { onSubmit } = useForm(({ symbol }, form) => {
    const isAdded = onAdd(symbol.trim());
    setUnknown(isAdded ? undefined : symbol.trim());
    if (isAdded) form.reset();
  });
  return (
    <form class="add-to-mix" onSubmit={onSubmit}>
      <SymbolField label="Bring in another symbol" placeholder="Symbol" />
      <button class="button">Add to the mix</button>
      <p class="muted small" role="status">
        {unknown && <NoPrices symbol={unknown} />}
      </p>
    </form>
  );
}
