import { signal } from "@preact/signals";
import { navigate } from "../../../navigation/route";
import { selected } from "../../../navigation/selection";
import type { Question } from "../../../prices/read";
import { inverseOf } from "../../../risk/currencies";
import { withEarlierChoices } from "../../../risk/holdings";
import { listings, paramsOf } from "../../../store/catalogue";
import { changeHoldings, holdings, totalCurrency, typedRates } from "../../../store/holdings";
import { plural } from "../../../ui/format";
import { importFiles } from "../../../widgets/importing/importer";
import type { Read } from "../portfolio.worker";
import type { Answers, Found } from "../read";
import { inBackground } from "../worker";

/** Where importing holdings has got to. What is held changes only at the end. */
type Importing =
  | { stage: "done"; notes: string[]; leftOut?: string[] }
  | { stage: "asking"; question: Question; answer: (answers: Answers) => void }
  | { stage: "choosing"; found: Found; name: string }
  | { stage: "failed"; error: unknown };

export const importing = signal<Importing>({ stage: "done", notes: [] });

export const dismiss = (): void => void (importing.value = { stage: "done", notes: [] });

/** Another account's file adds rates, but changes neither those that are here nor the total's currency. */
function addedSettings({ settings: { currency, rates } }: Found): Found["settings"] {
  const isNew = (pair: string) => ![pair, inverseOf(pair)].some((one) => typedRates.peek().has(one));
  return {
    currency: totalCurrency.peek() ?? currency,
    rates: new Map([...rates].filter(([pair]) => isNew(pair))),
  };
}

/** Take what was found in the file of this `name`, in place of the holdings or as another account. */
export async function take(found: Found, name: string, { replace }: { replace: boolean }): Promise<void> {
  const held = holdings.peek() ?? [];
  const source = `${plural(found.holdings.length, "holding")} from ${name.replace(/^The /, "the ")}`;
  const label = replace && held.length ? `Replaced your holdings with ${source}` : `Added ${source}`;
  const notes = [`Imported ${plural(found.holdings.length, "holding")}.`, ...found.notes];
  dismiss();
  try {
    const settings = replace ? found.settings : addedSettings(found);
    await changeHoldings(label, found.holdings, replace ? held : [], settings);
    importing.value = { stage: "done", notes, leftOut: found.leftOut };
  } catch (error) {
    importing.value = { stage: "failed", error };
  }
}

/** An export that names none of the prices here is from another device, so it goes by its symbols. */
function withKnownIds({ holdings: imported }: Found): Found["holdings"] {
  const known = new Set(listings.peek().map(({ id }) => id));
  if (imported.some(({ securityId = "" }) => known.has(securityId))) return imported;
  return imported.map((one) => ({ ...one, securityId: undefined }));
}

export async function importHoldings(files: File[], answers: Answers = {}): Promise<void> {
  dismiss();
  try {
    if (files.length > 1) throw new Error("Import one file of holdings at a time.");
    const read = await inBackground<Read>((worker) => worker.read(files[0], answers));
    if ("holdings" in read) {
      const held = holdings.peek() ?? [];
      const found = { ...read, holdings: withEarlierChoices(withKnownIds(read), held) };
      if (held.length) importing.value = { stage: "choosing", found, name: files[0].name };
      else await take(found, files[0].name, { replace: true });
    } else if (await inBackground((worker) => worker.holdsChain(files[0]))) {
      navigate("options", selected.value && paramsOf(selected.value));
      await importFiles(files);
    } else if (read.question) {
      const answer = (more: Answers) => void importHoldings(files, { ...answers, ...more });
      importing.value = { stage: "asking", question: read.question, answer };
    } else throw new Error(read.message);
  } catch (error) {
    importing.value = { stage: "failed", error };
  }
}
