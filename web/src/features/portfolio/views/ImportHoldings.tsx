import { useSignalEffect } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Question } from "../../../prices/read";
import { keyOfHolding } from "../../../risk/holdings";
import { holdings } from "../../../store/holdings";
import { isUndoing, lastChange } from "../../../store/undo";
import { Button } from "../../../ui/Button";
import { Dialog, FormDialog } from "../../../ui/Dialog";
import { FileButton } from "../../../ui/FileButton";
import { plural } from "../../../ui/format";
import { Problem } from "../../../ui/Problem";
import { useDrop } from "../../../ui/useDrop";
import { useForm } from "../../../ui/useForm";
import type { Answers, Found } from "../read";
import { amountOf } from "../read/amounts";
import { dismiss, importHoldings, importing, take } from "./importing";
import { symbolsOf } from "./labels";

type Answer = (answers: Answers) => void;

function Paste({ onClose }: { onClose: () => void }) {
  const save = ({ list }: Record<string, string>) => importHoldings([new File([list], "The pasted list")]);
  return (
    <FormDialog title="Paste your holdings" saveLabel="Use these holdings" onSave={save} onClose={onClose}>
      <label class="field">
        <span>A symbol and its shares on each line, or a table with its headings</span>
        <textarea name="list" rows={8} wrap="off" placeholder={"AAPL 10\nMSFT 5\ncash USD 500"} autofocus />
      </label>
    </FormDialog>
  );
}

function Columns({ headers, samples, answer }: Extract<Question, { kind: "columns" }> & { answer: Answer }) {
  const { onSubmit, problem } = useForm(({ symbol, quantity }) => {
    if (symbol === quantity) throw new Error("Choose two different columns.");
    answer({ columns: { symbol: Number(symbol), quantity: Number(quantity) } });
  });
  const examples = (column: number) => samples.slice(0, 2).map((row) => row[column]);
  const choice = (name: string, label: string) => (
    <label class="field">
      <span>{label}</span>
      <select name={name} required>
        <option value="">Choose…</option>
        {headers.map((header, column) => (
          <option key={column} value={column}>
            {header || `Column ${column + 1}`}: {examples(column).join(", ")}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <form class="stack" onSubmit={onSubmit}>
      <p>The headings don't say which column is which.</p>
      {choice("symbol", "Column of symbols")}
      {choice("quantity", "Column of shares (not their value)")}
      {problem}
      <button class="button primary">Import</button>
    </form>
  );
}

function Decimal({ example, answer }: { example: string; answer: Answer }) {
  const marks = ([".", ","] as const).toSorted(
    (a, b) => Math.abs(amountOf(example, b)) - Math.abs(amountOf(example, a)),
  );
  return (
    <>
      <p>What does {example} mean in this file?</p>
      {marks.map((decimal, i) => (
        <Button key={decimal} onClick={() => answer({ decimal })}>
          {i
            ? `About ${Math.round(amountOf(example, decimal))}: the mark starts the decimals`
            : `${amountOf(example, decimal)}: the mark separates thousands`}
        </Button>
      ))}
    </>
  );
}

function ReplaceOrAdd({ found, name }: { found: Found; name: string }) {
  const held = holdings.value ?? [];
  const imported = new Set(found.holdings.map(keyOfHolding));
  const gone = held.filter((holding) => !imported.has(keyOfHolding(holding))).map((holding) => ({ holding }));
  return (
    <Dialog title={`Import ${plural(found.holdings.length, "holding")}`} onClose={dismiss}>
      {found.leftOut.length > 0 && <p class="notice warn">{found.leftOut.join(" ")}</p>}
      <p>
        You already have {plural(held.length, "holding")} here.{" "}
        {gone.length > 0 && `Replacing them removes ${symbolsOf(gone)}.`}
      </p>
      <Button onClick={() => take(found, name, { replace: true })}>Replace them</Button>
      <Button onClick={() => take(found, name, { replace: false })}>Add to them, as another account</Button>
    </Dialog>
  );
}

export function ImportHoldings() {
  const [isPasting, setPasting] = useState(false);
  const isOver = useDrop(importHoldings);
  const state = importing.value;
  useEffect(() => dismiss, []);
  return (
    <div class="toolbar">
      <FileButton onFiles={importHoldings}>Import holdings</FileButton>
      <Button onClick={() => setPasting(true)} icon="paste">
        Paste a list
      </Button>
      {isOver && <div class="drop-here">Drop your holdings file. It stays on this device.</div>}
      {isPasting && <Paste onClose={() => setPasting(false)} />}
      {state.stage === "choosing" && <ReplaceOrAdd {...state} />}
      {state.stage === "asking" && (
        <Dialog title="One question first" onClose={dismiss}>
          {state.question.kind === "columns" ? (
            <Columns {...state.question} answer={state.answer} />
          ) : (
            <Decimal example={state.question.example} answer={state.answer} />
          )}
        </Dialog>
      )}
    </div>
  );
}

/** What the last import did, until something is undone. */
export function ImportNotice() {
  useSignalEffect(() => void (isUndoing(lastChange.value?.label ?? "") && dismiss()));
  const state = importing.value;
  if (state.stage === "failed") return <Problem error={state.error} />;
  const { notes = [], leftOut = [] } = state.stage === "done" && holdings.value?.length ? state : {};
  if (!notes.length) return null;
  return (
    <p class={`notice ${leftOut.length ? "warn" : ""}`} role="status">
      {notes.join(" ")} <strong>{leftOut.join(" ")}</strong>
    </p>
  );
}
