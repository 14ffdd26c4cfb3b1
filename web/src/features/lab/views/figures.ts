/** What the lab has tfjs-vis draw. */
import type { Figure } from "../../../ui/figures/figure";
import type { Epoch } from "../descent";
import { type Example, type Examples, nameOf, type Specification } from "../../../regression/examples";
import { type Line, predict } from "../../../regression/line";
import { formatNumber, plural } from "../../../ui/format";
import { capital } from "./formatting";

/** More would slow the moving line, and show nothing new. */
const MOST_POINTS = 400;
const MOST_EPOCHS = 2000;

const thinned = (rows: Example[]) => rows.filter((_, i) => i % Math.ceil(rows.length / MOST_POINTS) === 0);

const share = (shown: Example[], all: Example[], noun: string) =>
  `${shown.length < all.length ? `${formatNumber(shown.length)} of ` : ""}${plural(all.length, noun)}`;

function extent(values: number[]): [number, number] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const margin = (high - low) / 30 || 1;
  return [low - margin, high + margin];
}

/**
 * A chart of the fit. With one input, the line over the days. With more, the days close in on a fixed
 * diagonal.
 */
function fit({ target, inputs }: Specification, { train }: Examples, line: Line, epoch?: number): Figure {
  const rows = thinned(train);
  const isSimple = inputs.length === 1;
  const points = rows.map((row) => ({
    x: isSimple ? row.inputs[0] : predict(line, row.inputs),
    y: row.target,
  }));
  const y = extent(points.map((point) => point.y));
  const x = isSimple ? extent(points.map((point) => point.x)) : y;
  const [from, to] = x.map((end) => ({ x: end, y: isSimple ? predict(line, [end]) : end }));
  return {
    kind: "scatter",
    title: "The fit",
    note: `${share(rows, train, "training day")}${epoch === undefined ? "" : `, after ${plural(epoch, "epoch")}`}.`,
    wide: true,
    name: "Days",
    points,
    line: { name: isSimple ? "Fit" : "Exact", from, to },
    x,
    y,
    xLabel: isSimple ? capital(nameOf(inputs[0])) : `Predicted ${target}`,
    yLabel: capital(target),
  };
}

function losses(history: Epoch[], { scaling }: Line): Figure {
  const curve = (loss: "trainLoss" | "testLoss") =>
    history.slice(0, MOST_EPOCHS + 1).map((epoch) => scaling.target.spread * Math.sqrt(epoch[loss]));
  const cut = history.length > MOST_EPOCHS + 1 ? ` of the first ${formatNumber(MOST_EPOCHS)}` : "";
  return {
    kind: "curves",
    title: "Loss",
    note: `The root mean square error after each epoch${cut}.`,
    first: 0,
    series: [
      ["Train", curve("trainLoss")],
      ["Test", curve("testLoss")],
    ],
    xLabel: "Epoch",
    yLabel: "Error",
  };
}

function residuals({ target }: Specification, { test }: Examples, line: Line): Figure {
  const rows = thinned(test);
  const points = rows.map((row) => ({
    x: predict(line, row.inputs),
    y: row.target - predict(line, row.inputs),
  }));
  const x = extent(points.map((point) => point.x));
  return {
    kind: "scatter",
    title: "Residuals",
    note: `What the line missed on ${share(rows, test, "test day")}.`,
    name: "Days",
    points,
    line: { name: "Exact", from: { x: x[0], y: 0 }, to: { x: x[1], y: 0 } },
    x,
    y: extent([0, ...points.map((point) => point.y)]),
    xLabel: `Predicted ${target}`,
    yLabel: "Actual − predicted",
  };
}

/** The lab's charts. `history` ends at the epoch to show. A model that was loaded has none. */
export function figuresOf(spec: Specification, examples: Examples, line: Line, history?: Epoch[]): Figure[] {
  const missed = residuals(spec, examples, line);
  if (!history) return [fit(spec, examples, line), { ...missed, wide: true }];
  const learning = { ...line, weights: history[history.length - 1].weights };
  return [fit(spec, examples, learning, history.length - 1), losses(history, line), missed];
}
