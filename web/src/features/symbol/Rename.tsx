import { useState } from "preact/hooks";
import { findListing } from "../../store/catalogue";
import { renameImport } from "../../store/imported";
import { setParams } from "../../ui/route";
import { Dialog } from "../../ui/Dialog";
import { useForm } from "../../ui/useForm";

/** Many downloads don't name their symbol, and a portfolio finds prices by it. */
export function Rename({ symbol }: { symbol: string }) {
  const [isOpen, setOpen] = useState(false);
  const { onSubmit, problem } = useForm((fields) => {
    const typed = fields.symbol.trim();
    if (!typed) throw new Error("Type a symbol or a name.");
    setOpen(false);
    const taken = findListing(typed, "file")?.symbol;
    const name = taken && taken !== symbol ? taken : typed;
    if (name !== symbol)
      void renameImport(symbol, name, () => setParams({ symbol: name }, { replace: true }));
  });
  return (
    <>
      <button type="button" class="link" onClick={() => setOpen(true)}>
        Rename
      </button>
      {isOpen && (
        <Dialog title="Rename these prices" onClose={() => setOpen(false)}>
          <form class="stack" onSubmit={onSubmit}>
            <label class="field">
              <span>Their symbol, by which your portfolio finds them</span>
              <input
                name="symbol"
                defaultValue={symbol}
                maxLength={40}
                autocomplete="off"
                autocapitalize="characters"
                autofocus
                onFocus={(event) => event.currentTarget.select()}
              />
            </label>
            {problem}
            <button class="button primary">Save</button>
          </form>
        </Dialog>
      )}
    </>
  );
}
