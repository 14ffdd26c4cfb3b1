import { useState } from "preact/hooks";
import { type Question, type ReadOptions, type Role, ROLES } from "../../prices/options";
import { Dialog } from "../../ui/Dialog";
import { formatNumber, plural } from "../../ui/format";
import { ScrollingTable } from "../../ui/ScrollingTable";
import { useForm } from "../../ui/useForm";
import { stopImporting } from "./importer";
import { NotPrices } from "./NotPrices";
import { importState } from "../../importing/status";

type Answer = (options: ReadOptions) => void;

const SYMBOLS_SHOWN = 60;
const ROLE_LABELS: Record<Role, string> = {
  date: "Date",
  close: "Close",
  open: "Open",
  high: "High",
  low: "Low",
  adj_close: "Adjusted close",
  volume: "Volume",
  symbol: "Symbol",
};

export interface Pasted {
  table: string;
  name: string;
}

export function Paste({
  table,
  name,
  onUse,
  onClose,
}: Pasted & { onUse: (pasted: Pasted) => void; onClose: () => void }) {
  const { onSubmit } = useForm((fields) => onUse({ table: fields.table, name: fields.name }));
  return (
    <Dialog title="Paste prices or an option chain" onClose={onClose}>
      <form class="stack" onSubmit={onSubmit}>
        <label class="field">
          <span>
            Rows from a web page or a spreadsheet. A whole page will do, or just the latest days of the symbol
            that is open.
          </span>
          <textarea
            name="table"
            defaultValue={table}
            rows={6}
            wrap="off"
            required
            autofocus
            spellcheck={false}
          />
        </label>
        <label class="field">
          <span>Symbol or name (optional)</span>
          <input name="name" defaultValue={name} maxLength={40} autocomplete="off" />
        </label>
        <button class="button primary">Use these prices</button>
      </form>
    </Dialog>
  );
}

function Choice({
  text,
  choices,
  answer,
}: {
  text: string;
  choices: [string, ReadOptions][];
  answer: Answer;
}) {
  return (
    <>
      <p>{text}</p>
      {choices.map(([label, options]) => (
        <button key={label} type="button" class="button" onClick={() => answer(options)}>
          {label}
        </button>
      ))}
    </>
  );
}

function Columns({ headers, samples, answer }: Extract<Question, { kind: "columns" }> & { answer: Answer }) {
  const names = headers.map((header, i) => header || `Column ${i + 1}`);
  const { onSubmit } = useForm((fields) => {
    const chosen = Object.entries(fields).filter(([, position]) => position);
    answer({ columns: Object.fromEntries(chosen.map(([role, position]) => [role, Number(position)])) });
  });
  return (
    <form class="stack" onSubmit={onSubmit}>
      <p>The headings don't say what each column holds. Only the date and the close are needed.</p>
      <NotPrices />
      <ScrollingTable label="The first rows" class="sample-rows">
        <thead>
          <tr>
            {names.map((name, i) => (
              <th key={i}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {samples.slice(0, 3).map((row, i) => (
            <tr key={i}>
              {row.map((cell, j) => (
                <td key={j}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </ScrollingTable>
      <div class="column-roles">
        {ROLES.map((role) => {
          const required = role === "date" || role === "close";
          return (
            <label key={role} class="field">
              <span>{ROLE_LABELS[role]}</span>
              <select name={role} required={required} aria-label={ROLE_LABELS[role]}>
                <option value="">{required ? "Choose…" : "None"}</option>
                {names.map((name, i) => (
                  <option key={i} value={i + 1}>
                    {name}
                  </option>
                ))}
              </select>
            </label>
          );
        })}
      </div>
      <button class="button primary">Use these columns</button>
    </form>
  );
}

function Symbols({ symbols, choose }: { symbols: string[]; choose: (symbols: string[]) => void }) {
  const [filter, setFilter] = useState("");
  const matches = symbols.filter((symbol) => symbol.toUpperCase().includes(filter.trim().toUpperCase()));
  return (
    <>
      <p>There are {plural(symbols.length, "symbol")} here. Choose one, or take them all.</p>
      {symbols.length > 12 && (
        <input
          aria-label="Filter the symbols"
          placeholder="Filter"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <div class="row symbol-choices">
        {matches.slice(0, SYMBOLS_SHOWN).map((symbol) => (
          <button key={symbol} type="button" class="button" onClick={() => choose([symbol])}>
            {symbol}
          </button>
        ))}
        {matches.length > SYMBOLS_SHOWN && (
          <span class="muted">and {formatNumber(matches.length - SYMBOLS_SHOWN)} more</span>
        )}
      </div>
      <button type="button" class="button primary" disabled={!matches.length} onClick={() => choose(matches)}>
        Import all {formatNumber(matches.length)}
      </button>
    </>
  );
}

export function Questions() {
  const state = importState.value;
  const cancel = () => stopImporting();
  if (state.stage === "choosing") {
    return (
      <Dialog title="Which symbol?" onClose={cancel}>
        <Symbols {...state} />
      </Dialog>
    );
  }
  if (state.stage !== "asking") return null;
  const { question, answer } = state;
  return question.kind === "columns" ? (
    <Dialog title="Which column is which?" onClose={cancel}>
      <Columns {...question} answer={answer} />
    </Dialog>
  ) : question.kind === "dayFirst" ? (
    <Dialog title="Day first, or month first?" onClose={cancel}>
      <Choice
        text={`The dates in this file, such as ${question.example}, can be read either way.`}
        choices={[
          ["Day first (31/12)", { dayFirst: true }],
          ["Month first (12/31)", { dayFirst: false }],
        ]}
        answer={answer}
      />
    </Dialog>
  ) : (
    <Dialog title="Which is the decimal mark?" onClose={cancel}>
      <Choice
        text={`The numbers in this file, such as ${question.example}, can be read either way.`}
        choices={[
          ["A point (1,234.56)", { decimal: "." }],
          ["A comma (1.234,56)", { decimal: "," }],
        ]}
        answer={answer}
      />
    </Dialog>
  );
}
