import { band, returnAtZ } from "../../../forecasts/distribution";
import type { Figures } from "../../../risk/figures";
import { Key } from "../../../ui/charts/Chart";
import { ticksWithin } from "../../../ui/charts/ticks";
import { formatDay } from "../../../ui/format";
import { money } from "./labels";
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
  /** Drawn as a line under today's total, if it is near enough. */
  loss: number;
  /** A total, drawn as a line over today's if it is near enough. */
  goal: number;
}

/** The total's ranges from today to a day ahead. Unlike a price, a total may be below zero. */
export function Fan({ figures: { fan, total, gross }, currency, from, to, loss, goal }: Props) {
  const worth = (share: number) => total + share * gross;
  const bands = BANDS.map((percent) => [[total, total], ...fan.map((day) => band(day, percent).map(worth))]);
  const [lowest, highest] = [Math.min(...bands[0].flat()), Math.max(...bands[0].flat())];
  if (!(highest > lowest)) return null;
  const isLossShown = total - loss > lowest - (highest - lowest) / 2;
  const bottom = isLossShown ? Math.min(lowest, total - loss) : lowest;
  const isGoalShown = goal > total && goal < highest + (highest - lowest) / 2;
  const top = isGoalShown ? Math.max(highest, goal) : highest;
  const room = MARGIN * (top - bottom);
  const depth = (amount: number) => (100 * (top + room - amount)) / (top - bottom + 2 * room);
  const points = (amounts: number[]) =>
    amounts.map((amount, day) => `${(100 * day) / fan.length},${depth(amount)}`);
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
            <polygon
              key={i}
              points={[
                ...points(days.map(([low]) => low)),
                ...points(days.map(([, high]) => high)).reverse(),
              ].join(" ")}
            />
          ))}
          <polyline points={points(middle).join(" ")} />
          {isLossShown && <path class="loss" d={`M0,${depth(total - loss)}H100`} />}
          {isGoalShown && <path class="goal" d={`M0,${depth(goal)}H100`} />}
        </svg>
        <i class="start" style={{ top: `${depth(total)}%` }} />
        {isLossShown && (
          <span class="loss-label" style={{ top: `${depth(total - loss)}%` }}>
            Down {money(loss, currency, gross)}
          </span>
        )}
        {isGoalShown && (
          <span class="goal-label" style={{ bottom: `${100 - depth(goal)}%` }}>
            Reaching {money(goal, currency, gross)}
          </span>
        )}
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
