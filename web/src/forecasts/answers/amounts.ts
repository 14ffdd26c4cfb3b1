/** The limits of the percentages that people type. The twin of forecasts/answers/amounts.py. */
import spec from "@spec/answers.json";

export type PercentName = keyof typeof spec.percentages;

const inPercent = (share: number): string => `${Number((100 * share).toPrecision(12))}%`;

/**
 * Say why a number of percent can't be taken, if it can't. A box shows its own percent sign, so a small number
 * with none typed may have been meant as a fraction.
 */
export function percentProblem(name: PercentName, percent: number, hasSign: boolean): string | undefined {
  const { least, most, askedAboutUpTo } = spec.percentages[name];
  if (!hasSign && percent > 0 && percent <= askedAboutUpTo)
    return `Is that ${inPercent(percent)} or ${percent}%? Type it with its percent sign.`;
  if (!(percent / 100 >= least && percent / 100 <= most))
    return `Type a percentage from ${inPercent(least)} to ${inPercent(most)}.`;
}
