/** The value of American options, on a trinomial lattice. The twin of forecasts/lattice.py, which explains it. */

import spec from "@spec/options.json";
import { normalChance } from "./distribution";

const { nodesEachSide: SIDE, spacing: SPACING, stages: STAGES } = spec.lattice;
const NODES = 2 * SIDE + 1;
/** In a stage that runs to today. With this many, a step has a normal distribution's kurtosis. */
const STEPS = Math.round(3 / SPACING ** 2);
/** Black's formula takes no negative strike, which a dividend larger than the strike would leave. */
const LEAST_AMOUNT = 1e-12;

/** Today's value of what exercising an option receives, and of what it gives. */
export type Exchange = [received: number, given: number];

/** Black's formula for a European option. `deviation` is of the log return to expiry. */
export function black([received, given]: Exchange, deviation: number): number {
  const upper = Math.log(received / given) / deviation + deviation / 2;
  return received * normalChance(upper) - given * normalChance(upper - deviation);
}

/** Prepare the steps of an option that may be exercised at any time, and return its value by deviation. */
export function americanValue(exchangeAt: (time: number) => Exchange, dividendTimes: number[]) {
  const start = 1 - 1 / STEPS;
  const ends = [...dividendTimes.filter((time) => time > start), 1];
  const stages = stageTimes(start, dividendTimes).map((times) => ({
    times,
    exchanges: times.map(exchangeAt),
  }));
  return (deviation: number): number => {
    let values = lastStep(exchangeAt, deviation, start, ends);
    let now = start;
    const drift = -(deviation ** 2) / 2;
    for (const [stage, { times, exchanges }] of stages.entries()) {
      const spacing = SPACING / 2 ** stage;
      const growths = growthsOf(spacing, deviation);
      if (stage) values = refined(values);
      for (let step = 0; step < times.length; step++) {
        const given = exchanges[step][1] * Math.exp(times[step] * drift);
        stepBack(values, (now - times[step]) / (2 * spacing * spacing), exchanges[step][0], given, growths);
        now = times[step];
      }
    }
    return values[SIDE];
  };
}

/** The times to which each stage steps back, latest first. Each dividend's is among them. */
function stageTimes(start: number, dividendTimes: number[]): number[][] {
  return Array.from({ length: STAGES }, (_, stage) => {
    const times: number[] = [];
    for (let step = STEPS - 1; step >= (stage === STAGES - 1 ? 0 : STEPS / 4); step--)
      times.push(step / STEPS / 4 ** stage);
    const [first, last] = [times[times.length - 1], stage ? 1 / 4 ** stage : start];
    const due = dividendTimes.filter((time) => time > first && time < last);
    return due.length ? [...times, ...due].sort((a, b) => b - a) : times;
  });
}

/** Value the last step by Black's formula, which smooths the payout's corner at the strike. */
function lastStep(exchangeAt: (time: number) => Exchange, deviation: number, start: number, ends: number[]) {
  const drift = Math.exp((-start * deviation ** 2) / 2);
  const exchanges = ends.map((end) => exchangeAt(end).map((amount) => Math.max(amount, LEAST_AMOUNT)));
  const values: number[] = [];
  for (const growth of growthsOf(SPACING, deviation)) {
    let best = 0;
    for (let end = 0; end < ends.length; end++) {
      const exchange: Exchange = [exchanges[end][0], exchanges[end][1] * drift * growth];
      best = Math.max(best, black(exchange, deviation * Math.sqrt(ends[end] - start)));
    }
    values.push(best);
  }
  return values;
}

/** Average each node with its neighbours, and exercise where that pays more. The outermost have only one. */
function stepBack(values: number[], chance: number, received: number, given: number, growths: number[]) {
  const [last, staying] = [values.length - 1, 1 - 2 * chance];
  let below = values[0];
  let here = values[1];
  for (let node = 1; node < last; node++) {
    const above = values[node + 1];
    const held = staying * here + chance * (above + below);
    const exercised = received - given * growths[node];
    values[node] = held > exercised ? held : exercised;
    below = here;
    here = above;
  }
  values[0] = Math.max(values[0], received - given * growths[0]);
  values[last] = Math.max(values[last], received - given * growths[last]);
}

function growthsOf(spacing: number, deviation: number): number[] {
  const [growths, step] = [[Math.exp(-SIDE * spacing * deviation)], Math.exp(spacing * deviation)];
  for (let node = 1; node < NODES; node++) growths.push(growths[node - 1] * step);
  return growths;
}

/** Keep the middle half of the nodes, and put a cubic's value between each two. */
function refined(values: number[]): number[] {
  const finer: number[] = [];
  for (let node = 0; node < NODES; node++) {
    const at = (SIDE + node) >> 1;
    finer.push(
      node % 2 ? (9 * (values[at] + values[at + 1]) - values[at - 1] - values[at + 2]) / 16 : values[at],
    );
  }
  return finer;
}
