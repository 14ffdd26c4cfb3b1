/** A column of text. It is kept in a few long strings, as a string for each cell takes ten times the memory. */
const JOINT = "\x1f";

export class Cells {
  length = 0;
  private readonly runs: { start: number; joined: string }[] = [];
  private opened = { start: -1, texts: [""] };

  add(texts: string[]): void {
    if (!texts.length) return;
    const joined = texts
      .map((text) => (text.includes(JOINT) ? text.replaceAll(JOINT, " ") : text))
      .join(JOINT);
    this.runs.push({ start: this.length, joined });
    this.length += texts.length;
  }

  forEach(visit: (text: string, row: number) => void): void {
    for (const { start, joined } of this.runs)
      joined.split(JOINT).forEach((text, at) => visit(text, start + at));
  }

  /** Quick for rows that are asked for in order. */
  at(row: number): string {
    const run = this.runs.findLast(({ start }) => start <= row) ?? this.runs[0];
    if (this.opened.start !== run.start) this.opened = { start: run.start, texts: run.joined.split(JOINT) };
    return this.opened.texts[row - run.start];
  }

  some(pattern: RegExp): boolean {
    return this.runs.some(({ joined }) => joined.split(JOINT).some((text) => pattern.test(text)));
  }

  /** In the order that they first appear, and which of them each row has. */
  distinct(): Distinct {
    const [places, codes] = [new Map<string, number>(), new Int32Array(this.length)];
    this.forEach((text, row) => (codes[row] = places.get(text) ?? places.set(text, places.size).size - 1));
    return { texts: [...places.keys()], codes };
  }
}

export interface Distinct {
  texts: string[];
  codes: Int32Array;
}
