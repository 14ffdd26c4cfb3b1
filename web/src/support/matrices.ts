/** The little linear algebra that the judge, the portfolio and the lab share, in 64-bit floats. */

const NEGLIGIBLE = 1e-12;

export function dot(a: ArrayLike<number>, b: ArrayLike<number>, length = a.length): number {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += a[i] * b[i];
  return sum;
}

export const sum = (values: Iterable<number>): number =>
  [...values].reduce((total, value) => total + value, 0);

export const mean = (values: number[]): number => sum(values) / values.length;

/** A column's mean and standard deviation. One that never changes has a spread of 1, and so scales to 0. */
export function scaleOf(values: number[]): { mean: number; spread: number } {
  if (values.every((value) => value === values[0])) return { mean: values[0], spread: 1 };
  const middle = mean(values);
  return { mean: middle, spread: Math.sqrt(mean(values.map((value) => (value - middle) ** 2))) };
}

/**
 * The lower triangle `L` with `L Lᵀ` equal to a symmetric matrix. A row that the earlier ones explain in
 * full, as a second copy of a holding or of an input is, gets a 0 on the diagonal.
 */
export function choleskyRoot(size: number, entry: (row: number, column: number) => number): number[][] {
  const root: number[][] = [];
  for (let i = 0; i < size; i++) {
    const row = (root[i] = [] as number[]);
    for (let j = 0; j <= i; j++) {
      const rest = entry(i, j) - dot(row, root[j], j);
      if (j < i) row[j] = root[j][j] ? rest / root[j][j] : 0;
      else row[j] = rest > NEGLIGIBLE ? Math.sqrt(rest) : 0;
    }
  }
  return root;
}

/** The `choleskyRoot` of the columns' correlations. */
export function correlationRoot(columns: number[][]): number[][] {
  const scaled = columns.map((column) => {
    const { mean, spread } = scaleOf(column);
    return column.map((value) => (value - mean) / spread);
  });
  return choleskyRoot(scaled.length, (i, j) => dot(scaled[i], scaled[j]) / scaled[i].length);
}
