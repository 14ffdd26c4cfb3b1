/** The smallest of 1, 2 or 5 times a power of ten that is at least this large. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
}

/** Up to `most` round amounts from `low` to `high`. */
export function ticksWithin(low: number, high: number, most: number): number[] {
  const step = roundStep((high - low) / most);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/** Move labels along an axis of this `length`, so that they lie on it, in order, and at least `room` apart. */
export function keptApart(positions: number[], room: number, length: number): number[] {
  const order = [...positions.keys()].sort((a, b) => positions[a] - positions[b]);
  const moved = [...positions];
  let last = -room / 2;
  order.forEach((i, rank) => {
    const furthest = length - (order.length - rank - 0.5) * room;
    last = moved[i] = Math.min(Math.max(positions[i], last + room), furthest);
  });
  return moved;
}
