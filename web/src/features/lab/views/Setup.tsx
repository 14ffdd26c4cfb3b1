import { useRef } from "preact/hooks";
import type { Prices } from "../../../prices/prices";
import {
  type Column,
  columnOf,
  COLUMNS,
  hasColumn,
  type Input,
  nameOf,
  type Specification,
} from "../../../regression/examples";
import { DEFAULTS, HIGHEST_RATE, MOST_EPOCHS } from "../training";
import type { Settings } from "../../../regression/line";
import { Select } from "../../../ui/Select";
import { TableRows } from "../../../ui/TableRows";
import { Field } from "../../../ui/Field";
import { Button } from "../../../ui/Button";
import { Segmented } from "../../../ui/Segmented";
import { asTyped, typedNumber } from "../../../ui/typedNumber";
import { useForm } from "../../../ui/useForm";
import { capital } from "./formatting";

interface Props {
  prices: Prices;
  spec: Specification;
  onAsk: (spec: Specification) => void;
  onTrain: (settings: Settings) => void;
  /** Set while it is training. */
  onStop?: () => void;
}

export function Setup({ prices, spec, onAsk, onTrain, onStop }: Props) {
  const { target, inputs, split } = spec;
  const trainButton = useRef<HTMLButtonElement>(null);
  const offered = COLUMNS.filter(
    (column) => hasColumn(prices, column) || [target, ...inputs.map(columnOf)].includes(column),
  );

  const { onSubmit, problem } = useForm((fields) => {
    const [rate, epochs] = [typedNumber(fields.rate, { near: DEFAULTS.rate }), typedNumber(fields.epochs)];
    if (!(rate > 0 && rate <= HIGHEST_RATE))
      throw new Error(
        `Type a learning rate above 0 and up to ${HIGHEST_RATE}, such as ${asTyped(DEFAULTS.rate)}.`,
      );
    if (!(Number.isInteger(epochs) && epochs >= 1 && epochs <= MOST_EPOCHS))
      throw new Error(`Type a whole number of epochs, from 1 to ${MOST_EPOCHS}.`);
    onTrain({ rate, epochs });
  });

  /** Stop is about to be disabled, which would drop the keyboard's place. */
  function stop() {
    trainButton.current?.focus();
    onStop?.();
  }

  function predictColumn(column: Column) {
    const others = inputs.filter((input) => input !== column);
    onAsk({ target: column, inputs: others.length ? others : [`${column}-1`], split });
  }

  const box = (input: Input) => (
    <label class="check">
      <input
        type="checkbox"
        aria-label={input.endsWith("-1") ? capital(nameOf(input)) : `Today's ${input}`}
        disabled={input === target}
        checked={inputs.includes(input)}
        onChange={({ currentTarget: { checked } }) =>
          onAsk({
            target,
            split,
            inputs: checked ? [...inputs, input] : inputs.filter((other) => other !== input),
          })
        }
      />
    </label>
  );

  return (
    <form class="card stack lab-setup" aria-label="Set up the regression" onSubmit={onSubmit}>
      <Select
        label="Predict today's"
        options={offered.map((column) => [column, capital(column)])}
        value={target}
        onChange={(column) => predictColumn(column as Column)}
      />
      <table>
        <TableRows
          head={["From", "Today's", "Yesterday's"]}
          rows={offered.map((column) => [capital(column), box(column), box(`${column}-1`)])}
        />
      </table>
      <div class="field">
        <span>Test on</span>
        <Segmented
          label="Test on"
          options={[
            ["time", "The last fifth"],
            ["shuffled", "A shuffled half"],
          ]}
          value={split}
          onChange={(chosen: Specification["split"]) => onAsk({ target, inputs, split: chosen })}
        />
      </div>
      <div class="pair">
        <Field label="Learning rate" name="rate" inputMode="decimal" defaultValue={asTyped(DEFAULTS.rate)} />
        <Field label="Epochs" name="epochs" inputMode="numeric" defaultValue={DEFAULTS.epochs} />
        <button ref={trainButton} class="button primary">
          Train
        </button>
        <Button disabled={!onStop} onClick={stop}>
          Stop
        </Button>
      </div>
      {problem}
    </form>
  );
}
