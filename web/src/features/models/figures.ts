/** What the Models view has tfjs-vis draw. */
import contract from "@spec/contract.json";
import type { Card } from "../../engine/bundle";
import type { HorizonScores } from "../../judge/scorecard";
import type { Figure } from "../../ui/figures/figure";
import { formatNumber, formatPercent, plural } from "../../ui/format";
import { curvesOf, layersOf } from "./cardDetails";

const CLASSES = ["Down", "Flat", "Up"];

function calibration({ range }: HorizonScores): Figure | null {
  if (!range) return null;
  const gap = Math.max(...range.calibration.map((share, i) => Math.abs(share - contract.levels[i])));
  return {
    kind: "scatter",
    title: "Calibration",
    note:
      "How often the price ended under each level of the fan. Honest levels lie on the line; " +
      `the furthest is ${formatNumber(100 * gap, 1)} points off.`,
    name: "Levels",
    points: range.calibration.map((share, i) => ({ x: 100 * contract.levels[i], y: 100 * share })),
    line: { name: "Exact", from: { x: 0, y: 0 }, to: { x: 100, y: 100 } },
    x: [0, 100],
    y: [0, 100],
    xLabel: "Said (%)",
    yLabel: "Happened (%)",
  };
}

function confusion({ odds }: HorizonScores): Figure {
  return {
    kind: "confusion",
    title: "Confusion matrix",
    note:
      `Its likeliest of down, flat and up was right ${formatPercent(odds.accuracy)} of the time. ` +
      `Always guessing the commonest got ${formatPercent(odds.past_accuracy)}.`,
    counts: odds.confusion,
    spoken: odds.confusion
      .map(
        ([down, flat, up], i) =>
          `${CLASSES[i]} happened: called down ${down}, flat ${flat} and up ${up} times.`,
      )
      .join(" "),
    classes: CLASSES,
    xLabel: "Called likeliest",
    yLabel: "Happened",
  };
}

function training(card: Card): Figure | null {
  const series = curvesOf(card);
  if (!series.length) return null;
  const [name, losses] = series[series.length - 1];
  // Pooled training draws batches at random, so it has no epochs.
  const step = card.family === "pretrained" ? "stage" : "epoch";
  const [first, lowest] = [losses[0], Math.min(...losses)].map((loss) => loss.toPrecision(4));
  return {
    kind: "curves",
    title: "Training",
    note: `Over ${plural(losses.length, step)}, the ${name.toLowerCase()} loss began at ${first}; its lowest was ${lowest}.`,
    first: 1,
    series,
    xLabel: step === "stage" ? "Stage" : "Epoch",
    yLabel: "Loss",
  };
}

function layers(card: Card): Figure | null {
  const rows = layersOf(card);
  if (!rows.length) return null;
  const note = "Features and scaling are layers too, so the browser runs just what Python trained.";
  return { kind: "table", title: "Layers", note, headers: ["Layer", "Type", "Output", "Parameters"], rows };
}

/** Side by side, or one across the page. */
function row(...figures: (Figure | null)[]): Figure[] {
  const present = figures.filter((figure) => figure !== null);
  return present.map((figure) => ({ ...figure, wide: present.length === 1 }));
}

export function figuresOf(card: Card, scores?: HorizonScores): Figure[] {
  return [
    ...(scores ? row(calibration(scores), confusion(scores)) : []),
    ...row(training(card)),
    ...row(layers(card)),
  ];
}
