/**
 * A column of text, kept as runs of bytes. A string for each cell takes ten times the memory, and even long
 * strings swell the heap, which then gathers several times its size in garbage between collections.
 */
const JOINT = "\x1f";
const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

type Buffer = ArrayBufferLike & { transfer?(length: number): unknown };

interface ByteRun {
  start: number;
  bytes: Uint8Array;
}

const textsIn = (run: ByteRun): string[] => decoder.decode(run.bytes).split(JOINT);

export class Cells {
  length = 0;
  private runs: ByteRun[] = [];
  /** Runs share buffers of doubling size, since only large ones go back to the system when freed. */
  private room = new Uint8Array();

  add(texts: string[]): void {
    if (!texts.length) return;
    const safe = texts.map((text) => (text.includes(JOINT) ? text.replaceAll(JOINT, " ") : text));
    const bytes = encoder.encode(safe.join(JOINT));
    if (bytes.length > this.room.length)
      this.room = new Uint8Array(2 * this.room.buffer.byteLength + bytes.length);
    this.room.set(bytes);
    this.runs.push({ start: this.length, bytes: this.room.subarray(0, bytes.length) });
    this.room = this.room.subarray(bytes.length);
    this.length += texts.length;
  }

  /** Give the memory back now, where the browser can: the collector may wait until the tab is too large. */
  free(): void {
    for (const buffer of new Set<Buffer>(this.runs.map(({ bytes }) => bytes.buffer))) buffer.transfer?.(0);
    this.runs = [];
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
