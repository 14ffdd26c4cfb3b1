/** Find one model's files among whatever was chosen: a folder, some files, or a zip of either. */
import { unzipSync } from "fflate";
import { formatBytes } from "../../ui/format";

const MOST_BYTES = 100e6;
const CARD = "card.json";
/** macOS puts a `._` twin of each file in the zips that it makes. */
const NEEDED = /(^|\/)(?!\._)(card\.json|model\.json|[^/]+\.bin)$/;

type PathAndFile = [path: string, file: File];

const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);
const nameOf = (path: string) => path.slice(folderOf(path).length);

function checkSize(bytes: number): void {
  if (bytes > MOST_BYTES)
    throw new Error(`A model may be ${formatBytes(MOST_BYTES)} at most. This is larger.`);
}

async function unzipped(zip: File): Promise<PathAndFile[]> {
  checkSize(zip.size);
  let bytes = 0;
  let contents: Record<string, Uint8Array>;
  try {
    contents = unzipSync(new Uint8Array(await zip.arrayBuffer()), {
      filter: ({ name, originalSize }) =>
        NEEDED.test(name.replaceAll("\\", "/")) && (bytes += originalSize) <= MOST_BYTES,
    });
  } catch {
    throw new Error(`${zip.name} can't be unpacked. Get it again, or choose the model's folder.`);
  }
  checkSize(bytes);
  return Object.entries(contents).map(([inner, content]) => {
    const path = `${zip.name.slice(0, -".zip".length)}/${inner.replaceAll("\\", "/")}`;
    return [path, new File([content as BlobPart], nameOf(path))];
  });
}

async function entriesOf(chosen: File[]): Promise<PathAndFile[]> {
  const isZip = chosen.length === 1 && /\.zip$/i.test(chosen[0].name);
  return isZip ? unzipped(chosen[0]) : chosen.map((file) => [file.webkitRelativePath || file.name, file]);
}

/** Whether these are meant as a model. Prices come in zips too, so one is told by the names in it. */
export async function isBundle(chosen: File[]): Promise<boolean> {
  const entries = await entriesOf(chosen).catch(() => []);
  return entries.some(([path]) => nameOf(path) === CARD);
}

/**
 * A bundle's files, among those that were chosen. `folder` is the name of the one that they were in, if that
 * is known.
 */
export async function bundleFiles(chosen: File[]): Promise<{ folder: string; files: File[] }> {
  const entries = await entriesOf(chosen);
  const folders = entries.filter(([path]) => nameOf(path) === CARD).map(([path]) => folderOf(path));
  if (!folders.length) {
    throw new Error(
      `There is no ${CARD} in that. Choose the folder that “tickercast export” made, all its files, or a zip of it.`,
    );
  }
  if (folders.length > 1)
    throw new Error(`That holds ${folders.length} models. Choose the folder of one, such as ${folders[0]}`);
  const files = entries
    .filter(([path]) => folderOf(path) === folders[0] && NEEDED.test(path))
    .map(([, file]) => file);
  checkSize(files.reduce((bytes, { size }) => bytes + size, 0));
  return { folder: nameOf(folders[0].slice(0, -1)), files };
}
