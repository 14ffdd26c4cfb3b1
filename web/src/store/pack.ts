import { type ExtraSeries, OTHER, type Prices } from "../prices/prices";

const FORMAT = 2;
const ARRAYS = { i4: Int32Array, f4: Float32Array, f8: Float64Array };
const ALIGNMENT = 8;

interface Table {
  rows: number;
  columns: Record<string, keyof typeof ARRAYS>;
  about: Record<string, unknown>;
}

/** Read what publishing/pack.py writes: a JSON header with its length before it, then each column. */
function unpack(buffer: ArrayBuffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  const { format, tables } = JSON.parse(header) as { format: number; tables: Table[] };
  if (format !== FORMAT) throw new Error("These prices were published by another version. Reload the page.");
  let offset = 4 + length;
  return tables.map(({ rows, columns, about }) => {
    const stored = new Map<string, ArrayLike<number>>();
    for (const [name, type] of Object.entries(columns)) {
      offset = Math.ceil(offset / ALIGNMENT) * ALIGNMENT;
      stored.set(name, new ARRAYS[type](buffer, offset, rows));
      offset += rows * ARRAYS[type].BYTES_PER_ELEMENT;
    }
    const column = (name: string, otherwise = name) => {
      const values = stored.get(name) ?? stored.get(otherwise);
      return values ? new Float64Array(values) : new Float64Array(rows).fill(NaN);
    };
    const others = [...stored.keys()].filter((name) => name.startsWith(OTHER));
    return { about, days: new Int32Array(stored.get("days") ?? []), column, others };
  });
}

export function unpackPrices(buffer: ArrayBuffer): Prices[] {
  return unpack(buffer).map(({ about, days, column, others }) => ({
    ...(about as Omit<Prices, "days" | "open" | "high" | "low" | "close" | "adjClose" | "volume">),
    days,
    open: column("open"),
    high: column("high"),
    low: column("low"),
    close: column("close"),
    adjClose: column("adj_close", "close"),
    volume: column("volume"),
    otherColumns: Object.fromEntries(others.map((name) => [name.slice(OTHER.length), column(name)])),
  }));
}

export function unpackSeries(buffer: ArrayBuffer): ExtraSeries[] {
  return unpack(buffer).map(({ about, days, column }) => ({
    ...(about as Pick<ExtraSeries, "name" | "calendar">),
    days,
    value: column("value"),
    volume: column("volume"),
  }));
}
