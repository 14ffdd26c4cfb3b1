/** What is asked of a file that can be read in two ways, with the option that each answer sets. */
import type { ReadOptions } from "../../prices/options";

interface Reading {
  title: string;
  /** What in the file is unclear. */
  subject: string;
  answers: Record<string, ReadOptions>;
}

export const READINGS: Record<"dayFirst" | "decimal", Reading> = {
  dayFirst: {
    title: "Day first, or month first?",
    subject: "dates",
    answers: { "Day first (31/12)": { dayFirst: true }, "Month first (12/31)": { dayFirst: false } },
  },
  decimal: {
    title: "Which is the decimal mark?",
    subject: "numbers",
    answers: { "A point (1,234.56)": { decimal: "." }, "A comma (1.234,56)": { decimal: "," } },
  },
};
