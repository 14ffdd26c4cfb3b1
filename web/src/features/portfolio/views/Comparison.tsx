import { totalOf } from "../../../risk/assets";
import { CRASHES, marketFall } from "../../../risk/crashes";
import { type Figures, WORST_STRETCH } from "../../../risk/figures";
import { changeAt } from "../../../risk/losses";
import type { Past } from "../../../risk/past";
import { chancesOf } from "../../../risk/projection";
import { formatChance, formatDay, formatPercent, isoDate } from "../../../ui/format";
import { money, tailChance, signedMoney } from "./labels";
import { chosenGoal, chosenLoss, marketFallShare } from "./questionState";

interface Props {
  before: Figures;
  after: Figures;
  past: Past;
  currency: string;
  /** The day that is forecast. */
  day: number;
}

type Line = [label: string, figure: (figures: Figures) => string];

const onTheWay = (...asked: Parameters<typeof chancesOf>): string =>
  formatChance(chancesOf(...asked).onTheWay);

export function Comparison({ before, after, past, currency, day }: Props) {
  const [loss, goal] = [chosenLoss(before.gross, currency), chosenGoal(before, currency)];
  const amount = (value: number) => money(value, currency, before.gross);
  const change = (value: number) => signedMoney(value, currency, before.gross);
  const share = marketFallShare.value;
  const years =
    after.searched && [after.searched.start, after.searched.end].map((one) => isoDate(one).slice(0, 4));
  const worst = years ? `${WORST_STRETCH} of ${[...new Set(years)].join(" to ")}` : WORST_STRETCH;
  const groups: Record<string, Line[]> = {
    Today: [
      ["Total", ({ total }) => amount(total)],
      [
        "Of which cash",
        ({ positions }) => amount(totalOf(positions.filter(({ priceAsset }) => priceAsset === undefined))),
      ],
    ],
    [`By ${formatDay(day)}`]: [
      ["10% chance, better than", ({ risk }) => change(changeAt(risk, 0.9))],
      ...before.risk.tails.map(({ confidence }, at): Line => [
        `${tailChance(confidence)}, worse than`,
        ({ risk }) => change(-risk.tails[at].valueAtRisk),
      ]),
      [`Down ${amount(loss)} at some point`, (figures) => onTheWay(figures, "down", loss)],
      [
        `Reaches ${amount(goal)} at some point`,
        (figures) => (goal > figures.total ? onTheWay(figures, "up", goal - figures.total) : "Already"),
      ],
    ],
    "If a crash came again": [
      ...[...CRASHES, { name: worst }].map(({ name }, at): Line => [
        name,
        ({ crashes }) => change(crashes[at]?.change ?? 0),
      ]),
      [
        `The market falls ${formatPercent(share)}`,
        ({ positions }) => change(marketFall(past, positions, share).change),
      ],
    ],
  };
  return (
    <table class="comparison">
      {Object.entries(groups).map(([title, lines]) => (
        <tbody key={title}>
          <tr>
            <th scope="col">{title}</th>
            <th scope="col" class="number">
              Before
            </th>
            <th scope="col" class="number">
              After
            </th>
          </tr>
          {lines.map(([label, figure]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              <td class="number muted">{figure(before)}</td>
              <td class="number">
                <b>{figure(after)}</b>
              </td>
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  );
}
