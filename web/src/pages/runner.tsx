/** The page of `tickercast export`: it runs the bundle that lies beside it on a price file. */
import "../ui/styles/theme.css";
import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { notesOnPrices } from "../prices/notes";
import { ReadError, readFiles, type ReadOptions } from "../prices/read";
import { fetchFile } from "../support/site";
import { backend, forecast, loadModel, type Model } from "../engine/engine";
import { type DayAhead, daysAhead } from "../engine/daysAhead";
import { startEngine } from "../engine/scheduler";
import { applyBackendSettings } from "../navigation/backend";
import { seriesFromFile } from "../importing/series";
import { READINGS } from "../widgets/importing/readings";
import { TableRows } from "../ui/TableRows";
import { Field } from "../ui/Field";
import { Button } from "../ui/Button";
import { formatDay, formatMoney, formatPercent, isoDate } from "../ui/format";
import { Problem } from "../ui/Problem";
import { useAsync } from "../ui/useAsync";
import { ScrollingTable } from "../ui/ScrollingTable";

async function run(model: Model, file: File, extraFiles: Record<string, File>, options: ReadOptions) {
  const panel = await readFiles([file], options);
  const extras = await Promise.all(model.card.extras.map((name) => seriesFromFile(name, extraFiles[name])));
  const settled = await Promise.allSettled(
    panel.symbols.map(async (symbol) => {
      const prices = panel.prices(symbol);
      return { prices, days: daysAhead(await forecast({ ...model, extras }, prices)) };
    }),
  );
  const forecasts = settled.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
  const refusals = settled.flatMap((result): unknown[] =>
    result.status === "rejected" ? [result.reason] : [],
  );
  if (!forecasts.length) throw refusals[0];
  return { forecasts, refusals };
}

function FileField({ label, onFile }: { label: string; onFile: (file: File) => void }) {
  return (
    <Field
      label={label}
      type="file"
      onChange={({ currentTarget: { files } }) => files?.[0] && onFile(files[0])}
    />
  );
}

function Days({ days }: { days: DayAhead[] }) {
  const rows = days.map(({ day, middle, range, odds }) => [
    isoDate(day),
    ...[range(80)[0], middle, range(80)[1]].map((price) => formatMoney(price)),
    ...odds.map((chance) => formatPercent(chance, 1)),
  ]);
  return (
    <ScrollingTable label="The forecast for each day" class="card">
      <TableRows
        head={["Date", "80% range from", "Middle", "80% range to", "Down", "Flat", "Up"]}
        rows={rows}
      />
    </ScrollingTable>
  );
}

function Runner({ model }: { model: Model }) {
  const { card } = model;
  const [chosen, choose] = useState<{ file: File; options: ReadOptions }>();
  const [extraFiles, setExtraFiles] = useState<Record<string, File>>({});
  const lacking = card.extras.filter((name) => !Object.hasOwn(extraFiles, name));
  const { value: results, error } = useAsync(
    () => (chosen && !lacking.length ? run(model, chosen.file, extraFiles, chosen.options) : undefined),
    [chosen, extraFiles],
  );
  useEffect(() => {
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      choose({ file, options: {} });
    };
  }, []);
  const question = error instanceof ReadError ? error.question : undefined;
  const answers = question && question.kind !== "columns" ? READINGS[question.kind].answers : {};
  return (
    <>
      <h1>Forecasts by {card.family}</h1>
      <p class="muted" data-backend={backend.value}>
        {card.cutoff && `It learned from prices up to ${card.cutoff}. `}It gives Python's results on this
        device ({backend.value}). Your files stay here. Not investment advice.
      </p>
      <section class="card grid">
        <FileField label="Daily prices (or drop the file)" onFile={(file) => choose({ file, options: {} })} />
        {card.extras.map((name) => (
          <FileField
            key={name}
            label={`The series ${name}`}
            onFile={(file) => setExtraFiles({ ...extraFiles, [name]: file })}
          />
        ))}
      </section>
      {chosen && lacking.length > 0 && <Problem error={`Now choose a file of ${lacking.join(" and ")}.`} />}
      <Problem error={error} />
      {chosen &&
        Object.entries(answers).map(([label, answer]) => (
          <Button
            key={label}
            onClick={() => choose({ ...chosen, options: { ...chosen.options, ...answer } })}
          >
            {label}
          </Button>
        ))}
      {results?.refusals.map((refusal) => (
        <Problem error={refusal} />
      ))}
      {results?.forecasts.map(({ prices, days }) => (
        <section key={prices.symbol} class="stack tight">
          <h2>
            {prices.symbol}, from the close of {formatDay(prices.days[prices.days.length - 1])}
          </h2>
          {notesOnPrices(prices).map(({ message }) => (
            <p class="notice warn">{message}</p>
          ))}
          <Days days={days} />
        </section>
      ))}
    </>
  );
}

applyBackendSettings();
startEngine();
const main = document.querySelector("main") as HTMLElement;
main.replaceChildren();
loadModel("exported", async (name) => (await fetchFile(name)).blob()).then(
  (model) => render(<Runner model={model} />, main),
  (error: unknown) => render(<Problem error={error} />, main),
);
