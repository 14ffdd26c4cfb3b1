import type { Signal } from "@preact/signals";
import type { Figures } from "../../../risk/figures";
import { chancesOf } from "../../../risk/projection";
import { DescriptionList } from "../../../ui/DescriptionList";
import { formatChance, formatDay } from "../../../ui/format";
import { NumberField } from "../../../ui/NumberField";
import { typedNumber } from "../../../ui/typedNumber";
import { chosenGoal, chosenLoss, type TypedAmount, typedGoal, typedLoss } from "./questionState";

interface Props {
  figures: Figures;
  currency: string;
  /** The day that is forecast. */
  day: number;
}

interface QuestionProps extends Omit<Props, "figures"> {
  label: string;
  typed: Signal<TypedAmount>;
  /** What the answers are for. */
  amount: number;
  read: (text: string) => number;
  atEnd: string;
  onTheWay: string;
}

function Question({ label, typed, amount, read, atEnd, onTheWay, currency, day }: QuestionProps) {
  return (
    <>
      <NumberField
        label={label}
        value={typed.value?.currency === currency ? typed.value.amount || undefined : amount}
        placeholder={String(amount)}
        suffix={`${currency} or more`}
        needsSigns
        read={read}
        onChange={(number = 0) => (typed.value = { amount: number, currency })}
      />
      <DescriptionList
        class="stats"
        isLive
        items={[
          [`On ${formatDay(day)}`, atEnd],
          ["At some point on the way", onTheWay],
        ]}
      />
    </>
  );
}

/** The chances of losing an amount, and of the total's reaching one. Either may be typed as a change in percent. */
export function Odds({ figures, currency, day }: Props) {
  const { total, gross } = figures;
  const [loss, goal] = [chosenLoss(gross, currency), chosenGoal(figures, currency)];
  const changeOf = (text: string) =>
    Math.round(typedNumber(text, { near: 10 }) * (total > 0 ? total : gross)) / 100;
  const [losing, reaching] = [chancesOf(figures, "down", loss), chancesOf(figures, "up", goal - total)];
  return (
    <div class="total-odds">
      <Question
        label="Chance of being down by"
        {...{ currency, day, typed: typedLoss, amount: loss }}
        read={(text) =>
          Math.abs(text.includes("%") ? changeOf(text) : typedNumber(text, { near: gross / 10 }))
        }
        atEnd={formatChance(losing.atEnd)}
        onTheWay={formatChance(losing.onTheWay)}
      />
      <Question
        label="Chance of reaching a total of"
        {...{ currency, day, typed: typedGoal, amount: goal }}
        read={(text) =>
          text.includes("%")
            ? Math.round(100 * (total + changeOf(text))) / 100
            : typedNumber(text, { near: gross })
        }
        atEnd={formatChance(reaching.atEnd)}
        onTheWay={goal > total ? formatChance(reaching.onTheWay) : "Already there"}
      />
    </div>
  );
}
