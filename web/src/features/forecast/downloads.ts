import contract from "@spec/contract.json";
import { modelLabel } from "../../store/models";
import { color } from "../../ui/theme";
import { download, downloadCsv } from "../../ui/download";
import { formatDay, isoDate } from "../../ui/format";
import type { ForecastViewModel } from "../../widgets/forecast/viewModel";
import { money } from "../../widgets/forecast/phrases";

const COLUMNS = ["symbol", "origin", "horizon", "date", "origin_close", "p_down", "p_flat", "p_up"];

const fileName = ({ prices, model, origin }: ForecastViewModel) =>
  `${prices.symbol}-${model.name}-${isoDate(prices.days[origin])}`;

/** The columns of `tickercast forecast --format csv`. */
export function saveCsv(forecast: ForecastViewModel, horizon: number): void {
  const { prices, origin, close, start, days, dividends } = forecast;
  let paid = 0;
  downloadCsv(`${fileName(forecast)}.csv`, [
    [...COLUMNS, ...contract.levels.map((level) => `q${level}`), "spot", "dividends"],
    ...days
      .slice(0, horizon)
      .map(({ horizon, day, odds, quantiles }) => [
        ...[prices.symbol, isoDate(prices.days[origin]), horizon, isoDate(day), close, ...odds],
        ...contract.levels.map((_, level) => start * Math.exp(quantiles[level])),
        ...[start, (paid += dividends.amounts[horizon - 1])],
      ]),
  ]);
}

/** The chart, with the words that must travel with it. */
export function saveImage(forecast: ForecastViewModel, chart: HTMLCanvasElement): void {
  const { prices, origin, model, days } = forecast;
  const now = forecast.spot ? `, and ${money(forecast, forecast.spot)} since` : "";
  const ranges = days[0].quantiles.length ? ": 50, 80 and 90% ranges" : "";
  const unit = devicePixelRatio;
  const [margin, top, bottom] = [20 * unit, 72 * unit, 40 * unit];
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [chart.width + 2 * margin, chart.height + top + bottom];
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = color("surface");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(chart, margin, top);
  const write = (text: string, y: number, size: number, token: string) => {
    context.font = `500 ${size * unit}px ${getComputedStyle(document.body).fontFamily}`;
    context.fillStyle = color(token);
    context.fillText(text, margin, y, chart.width);
  };
  write(`${prices.symbol} ${prices.security.name}`, 36 * unit, 20, "ink");
  write(
    `${modelLabel(model.name)} forecast from ${formatDay(prices.days[origin])}${now}${ranges}`,
    58 * unit,
    13,
    "muted",
  );
  write(`Prices from ${prices.source}. Not investment advice.`, canvas.height - 16 * unit, 12, "muted");
  canvas.toBlob((image) => image && download(`${fileName(forecast)}.png`, image));
}
