import { nameOf, type Specification } from "../../../regression/examples";
import { formulaOf, type Line } from "../../../regression/line";

export const capital = (text: string): string => text[0].toUpperCase() + text.slice(1);

const list = new Intl.ListFormat("en-GB");

/** `close on open and high` */
export const titleOf = ({ target, inputs }: Specification): string =>
  `${target} on ${list.format(inputs.map(nameOf))}`;

/** A number to so many significant digits: prices run from billionths to millions. */
export function significant(value: number, digits = 5): string {
  if (!Number.isFinite(value)) return "–";
  return value.toLocaleString("en-US", { maximumSignificantDigits: digits }).replace("-", "−");
}

export function formulaText({ target, inputs }: Specification, line: Line): string {
  const { slopes, intercept } = formulaOf(line);
  const terms = [
    ...slopes.map((slope, i) => `${significant(slope, 6)} × ${nameOf(inputs[i])}`),
    significant(intercept, 6),
  ];
  return `${target} = ${terms.join(" + ").replaceAll("+ −", "− ")}`;
}
