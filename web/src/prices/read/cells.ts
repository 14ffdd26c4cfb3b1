/**
 * A column of text, kept as runs of bytes. A string for each cell takes ten times the memory, and even long
 * strings swell the heap, which then gathers several times its size in garbage between collections.
 */
const JOINT = "\x1f";
const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

interface Run {
  start: number;
  bytes: Uint8Array;
}

const textsIn = (run: Run): string[] => decoder.decode(run.bytes).split(JOINT);

export class Cells {
  length = 0;
  private readonly runs: Run[] = [];

  add(texts: string[]): void {
    if (!texts.length) return;
    const safe = texts.map((text) => (text.includes(JOINT) ? text.replaceAll(JOINT, " ") : text));
    this.runs.push({ start: this.length, bytes: encoder.encode(safe.join(JOINT)) });
    this.length += texts.length;
  }

  forEach(visit: (text: string, row: number) => void): void {
    for (const run of this.runs) textsIn(run).forEach((text, at) => visit(text, run.start + at));
  }

  at(row: number): string {
    const run = this.runs.findLast(({ start }) => start <= row) ?? this.runs[0];
    return textsIn(run)[row - run.start];
  }

  some(pattern: RegExp): boolean {
    return this.runs.some((run) => textsIn(run).some((text) => pattern.test(text)));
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
