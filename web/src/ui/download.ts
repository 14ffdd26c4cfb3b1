export type Cell = string | number;

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function field(cell: Cell): string {
  if (typeof cell === "number") return Number.isNaN(cell) ? "" : String(cell);
  const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** NaN is an empty cell, and text that a spreadsheet would run stays text. */
export const csvOf = (rows: Cell[][]): Blob =>
  new Blob([rows.map((row) => `${row.map(field).join(",")}\n`).join("")], { type: "text/csv" });

/** Turn records with the same keys into rows, header first. */
export const tableOf = (records: Record<string, Cell | undefined>[]): Cell[][] => [
  Object.keys(records[0] ?? {}),
  ...records.map((record) => Object.values(record).map((cell) => cell ?? "")),
];

/** Save rows, header first. */
export const downloadCsv = (name: string, rows: Cell[][]): void => download(name, csvOf(rows));
