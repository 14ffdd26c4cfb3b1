import { band, returnAtZ } from "../../../forecasts/distribution";
import type { Figures } from "../../../risk/figures";
import { Key } from "../../../ui/charts/Chart";
import { ticksWithin } from "../../../ui/charts/ticks";
import { formatDay } from "../../../ui/format";
import { money } from "./labels";
import { chosenGoal, chosenLoss } from "./questionState";
import "./fan.css";

/** Widest first. */
const BANDS = [90, 80, 50];
const MOST_TICKS = 6;
/** Of the height, above and below. */
const MARGIN = 0.06;

interface Props {
  figures: Figures;
  currency: string;
  from: number;
  to: number;
}

/** The total's ranges from today to a day ahead. Unlike a price, a total may be below zero. */
export function Fan({ figures, currency, from, to }: Props) {
  const { fan, total, gross } = figures;
  const worth = (share: number) => total + share * gross;
  const bands = BANDS.map((percent) => [[total, total], ...fan.map((day) => band(day, percent).map(worth))]);
  const [lowest, highest] = [Math.min(...bands[0].flat()), Math.max(...bands[0].flat())];
  if (!(highest > lowest)) return null;
  const [loss, goal, reach] = [
    chosenLoss(gross, currency),
    chosenGoal(figures, currency),
    (highest - lowest) / 2,
  ];
  const lines = [
    { kind: "loss", at: total - loss, text: `Down ${money(loss, currency, gross)}` },
    ...(goal > total ? [{ kind: "goal", at: goal, text: `Reaching ${money(goal, currency, gross)}` }] : []),
  ].filter(({ at }) => at > lowest - reach && at < highest + reach);
  const drawn = [lowest, highest, ...lines.map(({ at }) => at)];
  const [bottom, top] = [Math.min(...drawn), Math.max(...drawn)];
  const room = MARGIN * (top - bottom);
  const depth = (amount: number) => (100 * (top + room - amount)) / (top - bottom + 2 * room);
  const points = (amounts: number[]) =>
    amounts.map((amount, day) => `${(100 * day) / fan.length},${depth(amount)}`);
  const outline = (days: number[][]) => [
    ...points(days.map(([low]) => low)),
    ...points(days.map(([, high]) => high)).reverse(),
  ];
  const ticks = ticksWithin(bottom - room, top + room, MOST_TICKS);
  const label = (amount: number) => money(amount, currency, 100 * (top - bottom));
  const middle = [total, ...fan.map((day) => worth(returnAtZ(day, 0)))];
  return (
    <figure class="fan">
      <figcaption class="chart-caption">
        Chance inside
        <Key kind="band-3">50%</Key>
        <Key kind="band-2">80%</Key>
        <Key kind="band-1">90%</Key>
      </figcaption>
      <div
        class="plot"
        role="img"
        aria-label={`There is a 90% chance that the total is between ${label(lowest)} and ${label(highest)} on any one day.`}
      >
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          {ticks.map((tick) => (
            <path key={tick} class="rule" d={`M0,${depth(tick)}H100`} />
          ))}
          {bands.map((days, i) => (
            <polygon key={i} points={outline(days).join(" ")} />
          ))}
          <polyline points={points(middle).join(" ")} />
          {lines.map(({ kind, at }) => (
            <path key={kind} class={kind} d={`M0,${depth(at)}H100`} />
          ))}
        </svg>
        <i class="start" style={{ top: `${depth(total)}%` }} />
        {lines.map(({ kind, at, text }) => (
          <span key={kind} class={`${kind}-label`} style={{ top: `${depth(at)}%` }}>
            {text}
          </span>
        ))}
      </div>
      <div class="ticks" aria-hidden="true">
        {ticks.map((tick) => (
          <span key={tick} style={{ top: `${depth(tick)}%` }}>
            {label(tick)}
          </span>
        ))}
      </div>
      <div class="row spread" aria-hidden="true">
        <span>{formatDay(from)}</span>
        <span>{formatDay(to)}</span>
      </div>
    </figure>
  );
}
