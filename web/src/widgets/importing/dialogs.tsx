import { useState } from "preact/hooks";
import { type Question, type ReadOptions, type Role, ROLES } from "../../prices/options";
import { READINGS } from "./readings";
import { Select } from "../../ui/Select";
import { TableRows } from "../../ui/TableRows";
import { Field } from "../../ui/Field";
import { Button } from "../../ui/Button";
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

interface PasteProps extends Pasted {
  onUse: (pasted: Pasted) => void;
  onClose: () => void;
}

export function Paste({ table, name, onUse, onClose }: PasteProps) {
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
        <Field label="Symbol or name (optional)" name="name" defaultValue={name} maxLength={40} />
        <button class="button primary">Use these prices</button>
      </form>
    </Dialog>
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
        <TableRows head={names} rows={samples.slice(0, 3)} />
      </ScrollingTable>
      <div class="pair">
        {ROLES.map((role) => {
          const required = role === "date" || role === "close";
          const options = [required ? "Choose…" : "None", ...names].map(
            (name, at) => [at || "", name] as const,
          );
          return <Select key={role} label={ROLE_LABELS[role]} name={role} {...{ required, options }} />;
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
          <Button key={symbol} onClick={() => choose([symbol])}>
            {symbol}
          </Button>
        ))}
        {matches.length > SYMBOLS_SHOWN && (
          <span class="muted">and {formatNumber(matches.length - SYMBOLS_SHOWN)} more</span>
        )}
      </div>
      <Button kind="primary" disabled={!matches.length} onClick={() => choose(matches)}>
        Import all {formatNumber(matches.length)}
      </Button>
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
  if (question.kind === "columns") {
    return (
      <Dialog title="Which column is which?" onClose={cancel}>
        <Columns {...question} answer={answer} />
      </Dialog>
    );
  }
  const { title, subject, answers } = READINGS[question.kind];
  return (
    <Dialog title={title} onClose={cancel}>
      <p>
        The {subject} in this file, such as {question.example}, can be read either way.
      </p>
      {Object.entries(answers).map(([label, options]) => (
        <Button key={label} onClick={() => answer(options)}>
          {label}
        </Button>
      ))}
    </Dialog>
  );
}
