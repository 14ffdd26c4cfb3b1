/** Find the table in a web page that was copied as text, menus and all. */
import { isWrittenDate } from "./dates";
import { keyOf, TERMS } from "./vocabulary";

/** How far down a page its table must have begun. */
const PAGE_LINES = 3000;
const HEADER_LINES = 30;

const hasTab = (line: string): boolean => line.includes("\t");
const isDated = (line: string): boolean => hasTab(line) && isWrittenDate(line.split("\t")[0].trim());

/** The table's lines alone if it is far down or its header is broken over lines. */
export function tableInPage(text: string): string | undefined {
  const head = text.split("\n", PAGE_LINES);
  for (const [start, line] of (head.some(hasTab) ? head : []).entries()) {
    if (TERMS.get(keyOf(line.slice(0, 100).split("\t")[0]))?.role !== "date") continue;
    const first = start + 1 + head.slice(start + 1, start + HEADER_LINES).findIndex(isDated);
    if (first === start) continue;
    const header = rejoinHeader(head.slice(start, first), head[first].trimEnd().split("\t").length);
    if (!header && start < HEADER_LINES) break;
    const above = header ? [header] : head.slice(start - 2, first); // "Date" may end a tall header
    return above.concat(text.split("\n").slice(first)).filter(hasTab).join("\n");
  }
}

/**
 * Put a pasted header back on one line. A button or a tooltip in a header cell is copied with a line break,
 * and perhaps with its words.
 */
function rejoinHeader(lines: string[], width: number): string | undefined {
  if (lines[0].split("\t").length >= width) return undefined;
  const cells = lines.flatMap((line) => line.split("\t").map((text) => text.trim())).filter(Boolean);
  const known = cells.filter((text) => TERMS.has(keyOf(text)));
  return [cells, known].find((names) => names.length === width)?.join("\t");
}
