/** The table in a web page. Many a download that is named .xls is one. Loaded only when someone opens it. */
import { DomUtils, parseDocument } from "htmlparser2";
import { leastBy } from "../../support/lists";
import type { Sheet } from "./table";

type Element = ReturnType<typeof DomUtils.findAll>[number];
type Node = Element["children"][number];

/** Columns that a cell may span. */
const WIDEST = 1000;

/** A web page's longest table. */
export function sheetsOfPage(html: string, name: string): Sheet[] {
  const tables = DomUtils.getElementsByTagName("table", parseDocument(html)).map(rowsIn);
  return tables.length ? [{ name, blocks: [leastBy(tables, (rows) => -rows.length).map(cellsIn)] }] : [];
}

const elementsIn = (parent: Element): Element[] => parent.children.filter((node) => "attribs" in node);

/** A table's rows, but not those of a table inside it. */
const rowsIn = (parent: Element): Element[] =>
  elementsIn(parent).flatMap((child) =>
    child.name === "tr" ? child : child.name === "table" ? [] : rowsIn(child),
  );

function cellsIn(row: Element): string[] {
  return elementsIn(row).flatMap((cell) => {
    if (cell.name !== "td" && cell.name !== "th") return [];
    const spanned = Math.min(WIDEST, parseInt(cell.attribs.colspan) || 1);
    const text = textIn(cell).replace(/\s+/g, " ").trim();
    return [text, ...new Array<string>(Math.max(0, spanned - 1)).fill("")];
  });
}

function textIn(node: Node): string {
  if (!("attribs" in node)) return node.type === "text" ? node.data : "";
  if (["script", "style"].includes(node.name) || node.attribs.role === "tooltip") return "";
  return node.children.map(textIn).join(" ");
}
