/** Read one symbol's rows of a remote Parquet file that is sorted by symbol, and no more of it than that. */
import { decompress } from "fzstd";
import { asyncBufferFromUrl, parquetReadObjects, parquetScan } from "hyparquet";
import { cachedLoads } from "../support/site";
import type { Send } from "./service";

/** A symbol is in one or two row groups. A file with no order or no statistics would have to be read whole. */
const [MOST_GROUPS, MOST_ROWS] = [10, 1_000_000];

/** Footers and small files, which the next symbol needs too. */
const ranges = cachedLoads<ArrayBuffer>(12);

export interface RemoteFile {
  path: string;
  /** In bytes. The server is asked if it is unknown. */
  size?: number;
  /** Ranges are kept only under a version, since they move whenever the file is rewritten. */
  version?: string;
}

export async function rowsOf<Row>(symbol: string, remote: RemoteFile, send: Send): Promise<Row[]> {
  const { path, size, version } = remote;

  async function fetchRange(_: unknown, options?: RequestInit): Promise<Response> {
    const response = await send(path, options);
    // The reader would take a 200, which is the whole file.
    if (options?.method === "HEAD" || response.status === 206) return response;
    await response.body?.cancel();
    throw new Error(`A range of ${path} was answered with ${response.status}.`);
  }

  const whole = await asyncBufferFromUrl({ url: path, byteLength: size, fetch: fetchRange });
  const slice = (start: number, end?: number) =>
    ranges(`${version} ${path} ${size} ${start} ${end}`, async () => whole.slice(start, end));
  const file = version ? { ...whole, slice } : whole;
  const filter = { symbol: { $eq: symbol } };
  const { metadata, ranges: groups } = await parquetScan({ file, pruningFilter: filter });
  const rows = groups.reduce((sum, { rowStart, rowEnd }) => sum + rowEnd - rowStart, 0);
  if (groups.length > MOST_GROUPS || rows > MOST_ROWS) throw new Error(`${path} is not sorted by symbol.`);
  const compressors = { ZSTD: (bytes: Uint8Array) => decompress(bytes) };
  return (await parquetReadObjects({ file, metadata, filter, compressors })) as Row[];
}
