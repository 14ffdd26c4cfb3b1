import { formatChange } from "./format";

/** A relative change. Its sign says what its colour does. */
export function Change({ by, decimals = 1 }: { by: number; decimals?: number }) {
  const shown = Number((100 * by).toFixed(decimals));
  return <span class={shown > 0 ? "up" : shown < 0 ? "down" : "muted"}>{formatChange(by, decimals)}</span>;
}
