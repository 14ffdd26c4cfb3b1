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
    for (const [stage, { times, exchanges }] of stages.entries()) {
      const spacing = SPACING / 2 ** stage;
      const growths = growthsOf(spacing, deviation);
      if (stage) values = refined(values);
      for (let step = 0; step < times.length; step++) {
        const given = exchanges[step][1] * Math.exp((-times[step] * deviation ** 2) / 2);
        stepBack(values, (now - times[step]) / (2 * spacing ** 2), exchanges[step][0], given, growths);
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
  const values = new Float64Array(NODES);
  const [growths, drift] = [growthsOf(SPACING, deviation), Math.exp((-start * deviation ** 2) / 2)];
  for (const end of ends) {
    const [received, given] = exchangeAt(end).map((amount) => Math.max(amount, LEAST_AMOUNT));
    for (let node = 0; node < NODES; node++) {
      const held = black([received, given * drift * growths[node]], deviation * Math.sqrt(end - start));
      values[node] = Math.max(values[node], held);
    }
  }
  return values;
}

/** Average each node with its neighbours, and exercise where that pays more. */
function stepBack(
  values: Float64Array,
  chance: number,
  received: number,
  given: number,
  growths: Float64Array,
) {
  let below = 0;
  for (let node = 0; node < NODES; node++) {
    const here = values[node];
    const held = node && node < NODES - 1 ? here + chance * (values[node + 1] + below - 2 * here) : here;
    const exercised = received - given * growths[node];
    values[node] = held > exercised ? held : exercised;
    below = here;
  }
}

function growthsOf(spacing: number, deviation: number): Float64Array {
  const [growths, step] = [new Float64Array(NODES), Math.exp(spacing * deviation)];
  growths[0] = Math.exp(-SIDE * spacing * deviation);
  for (let node = 1; node < NODES; node++) growths[node] = growths[node - 1] * step;
  return growths;
}

/** Keep the middle half of the nodes, and put a cubic's value between each two. */
function refined(values: Float64Array) {
  const finer = new Float64Array(NODES);
  for (let node = 0; node < NODES; node++) {
    const at = (SIDE + node) >> 1;
    finer[node] =
      node % 2 ? (9 * (values[at] + values[at + 1]) - values[at - 1] - values[at + 2]) / 16 : values[at];
  }
  return finer;
}
