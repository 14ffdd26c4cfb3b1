/** Keeping to a service's limit on requests in any minute. */

/** A second over, since a request is counted when it arrives. */
const WINDOW_MS = 61_000;

/** The requests that still count. One in the future was timed by a clock that has since been put back. */
export const recentOf = (times: number[], now: number): number[] =>
  times.filter((time) => time <= now && now - time < WINDOW_MS);

/** How long the next request must wait, given the times of the earlier ones in order. */
export function msUntilTurn(times: number[], perMinute: number, now: number): number {
  const oldest = recentOf(times, now).at(-perMinute);
  return oldest === undefined ? 0 : oldest + WINDOW_MS - now;
}
