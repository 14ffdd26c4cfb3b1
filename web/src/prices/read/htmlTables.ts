/**
 * Find the tables in a web page, such as Yahoo's history page. Many a download that is named .xls is one too.
 */
import { hiddenMarkup, yahooPage as yahoo } from "@spec/vocabulary.json";
import { DomHandler, DomUtils, Parser } from "htmlparser2";
import { count } from "../../support/lists";
import { calendarFor } from "../calendars";
import { refusal, repairFor } from "../messages";
import { factsInTitles, type Facts } from "./facts";
import type { Rows } from "./header";
import type { Sheet } from "./table";

type Element = ReturnType<typeof DomUtils.findAll>[number];
type Node = Element["children"][number];

/** Columns that a cell may span. */
const WIDEST = 1000;
/** Elements inside one another. Browsers stop at about half as many. */
const DEEPEST = 1000;
const MOST_TABLES = 10;

function parse(html: string, name: string): Node[] {
  const handler = new (class extends DomHandler {
    override onopentag(tag: string, attributes: Record<string, string>) {
      if (this.tagStack.length > DEEPEST) throw refusal("tooDeep", { name });
      super.onopentag(tag, attributes);
    }
  })();
  new Parser(handler).end(html);
  return handler.dom;
}

/** Give a page's longest tables, those with most figures first. The first that holds prices is meant. */
export function sheetsOfPage(html: string, name: string): Sheet[] {
  const page = parse(html, name);
  const named = (...tags: string[]) => DomUtils.findAll((element) => tags.includes(element.name), page);
  const figures = (rows: Rows) => count(rows, (row) => /[0-9]/.test(row.join("")));
  let tables = tablesIn(named("table")).sort((one, other) => figures(other) - figures(one));
  if (!tables.length && named("form").some((form) => hasAttribute(form, yahoo.consentForm)))
    throw refusal("consentPage", { name });
  const text = textIn(page);
  const titles = [...named("h1", "h2", "caption"), ...named("title").slice(0, 1)].map(({ children }) =>
    textIn(children),
  );
  const facts: Facts = Array.from(text.matchAll(/Currency in (\w{3})\b/g), ([, unit]) => ["currency", unit]);
  let symbol = "";
  // Yahoo heads its page "Tesla, Inc. (TSLA)". Elsewhere, what is in brackets could be anything.
  const heading = titles.map((title) => new RegExp(yahoo.heading).exec(title)).find(Boolean);
  if (heading && titles.some((title) => title.includes("Yahoo"))) {
    symbol = heading[2];
    facts.push(["name", heading[1]], ["exchange", calendarFor(symbol)]);
    const notice = DomUtils.findOne((element) => hasAttribute(element, yahoo.marketNotice), page);
    if (notice && /market open/i.test(textIn(notice.children))) tables = tables.map(withoutNewestBar);
  }
  facts.push(...factsInTitles(titles.map((title) => [title])));
  const notes = text.includes(yahoo.moreToCome) ? [repairFor("partlyLoaded")] : [];
  return tables.map((rows, at) => ({ name, blocks: [rows], symbol, facts, notes, isFallback: at > 0 }));
}

/** The cells of the longest tables. */
function tablesIn(tables: Element[]): Rows[] {
  const longest = tables
    .map(rowsIn)
    .filter((rows) => rows.length)
    .sort((one, other) => other.length - one.length);
  return longest.slice(0, MOST_TABLES).map((rows) => rows.map(cellsIn));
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
    for (const hidden of DomUtils.findAll((element) => hasAttribute(element, hiddenMarkup), cell.children))
      DomUtils.removeElement(hidden);
    const spanned = Math.min(WIDEST, parseInt(cell.attribs.colspan) || 1);
    return [textIn(cell.children), ...new Array<string>(Math.max(0, spanned - 1)).fill("")];
  });
}

/** Drop Yahoo's top row of prices, which is the day so far. A dividend's row may stand above it. */
function withoutNewestBar(rows: Rows): Rows {
  const newest = rows.slice(1).find((row) => row.every(Boolean) && row.length === rows[0].length);
  return rows.filter((row) => row !== newest);
}

const hasAttribute = ({ attribs }: Element, pattern: string): boolean =>
  Object.entries(attribs).some(([key, value]) => new RegExp(pattern).test(`${key}=${value}`));

const textsIn = (node: Node): string[] =>
  node.type === "text" ? [node.data] : node.type === "tag" ? node.children.flatMap(textsIn) : [];
const textIn = (nodes: Node[]): string => nodes.flatMap(textsIn).join(" ").replace(/\s+/g, " ").trim();
