/** The calls to tfjs-vis. Its parts are imported singly, since its index brings all of TF.js along. */
import { confusionMatrix } from "@tensorflow/tfjs-vis/dist/render/confusion_matrix";
import { linechart } from "@tensorflow/tfjs-vis/dist/render/linechart";
import { scatterplot } from "@tensorflow/tfjs-vis/dist/render/scatterplot";
import { table } from "@tensorflow/tfjs-vis/dist/render/table";
import { renderModule } from "vega";
import type { Drawing, Figure, Point } from "../../ui/figures/figure";

// tfjs-vis asks Vega for a canvas, in black on white. As SVG, frame.css gives it the site's look.
const registry = renderModule as (name: string, module?: object) => object;
registry("canvas", registry("svg"));

const COLORS = ["var(--accent)", "var(--warn)"];
const SHADES = { light: ["#f0f2f6", "#9db0f7"], dark: ["#1b212d", "#3a51ad"] };
const PIXELS_PER_DOT = 2;

/** Vega hands out colours in the alphabetical order of the series. */
const colorsOf = (names: string[]) => names.toSorted().map((name) => COLORS[names.indexOf(name)]);

/** tfjs-vis writes a table's cells as HTML. */
const asText = (cell: string) => Object.assign(document.createElement("i"), { textContent: cell }).innerHTML;

/** A line as many points close together, since a scatter plot of tfjs-vis has only points. */
function dots(from: Point, to: Point, count: number): Point[] {
  return Array.from({ length: count + 1 }, (_, i) => ({
    x: from.x + ((to.x - from.x) * i) / count,
    y: from.y + ((to.y - from.y) * i) / count,
  }));
}

export async function draw(area: HTMLElement, figure: Figure, width: number, theme: string): Promise<void> {
  const drawing: Drawing = figure;
  if (drawing.kind === "table") {
    return table(area, {
      headers: drawing.headers.map(asText),
      values: drawing.rows.map((row) => row.map(asText)),
    });
  }
  const { xLabel, yLabel } = drawing;
  const options = { xLabel, yLabel, width, height: figure.wide && width > 500 ? 340 : 250, fontSize: 12 };
  if (drawing.kind === "confusion") {
    const colorMap = (theme === "dark" ? SHADES.dark : SHADES.light) as [string, string];
    return confusionMatrix(
      area,
      { values: drawing.counts, tickLabels: drawing.classes },
      { ...options, colorMap },
    );
  }
  if (drawing.kind === "curves") {
    // A line chart of tfjs-vis takes each point's position for its x.
    const gap = new Array<number>(drawing.first).fill(NaN);
    const values = drawing.series.map(([, curve]) => [...gap, ...curve].map((y, x) => ({ x, y })));
    const series = drawing.series.map(([name]) => name);
    return linechart(
      area,
      { values, series },
      { ...options, zoomToFit: true, seriesColors: colorsOf(series) },
    );
  }
  const { name, points, line, x, y } = drawing;
  const series = [name, line.name];
  const values = [points, dots(line.from, line.to, Math.round(width / PIXELS_PER_DOT))];
  return scatterplot(
    area,
    { values, series },
    { ...options, xAxisDomain: x, yAxisDomain: y, seriesColors: colorsOf(series) },
  );
}
