/** What Python's built-ins do for lists. */

export const upTo = (length: number): number[] => Array.from({ length }, (_, at) => at);

export function count<T>(
  items: ArrayLike<T>,
  test: (item: T, at: number, all: ArrayLike<T>) => unknown = Boolean,
): number {
  let passed = 0;
  for (let at = 0; at < items.length; at++) if (test(items[at], at, items)) passed++;
  return passed;
}

/** The first with the lowest score. */
export function leastBy<T>(items: T[], score: (item: T) => number): T {
  const scores = items.map(score);
  return items[scores.reduce((least, one, at) => (one < scores[least] ? at : least), 0)];
}

/** Every two different items, both ways round. */
export const pairsOf = <T>(items: T[]): [T, T][] =>
  items.flatMap((one) => items.flatMap((other): [T, T][] => (one === other ? [] : [[one, other]])));

/** The items under each key, in the order that the keys first appear. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
