import { useEffect } from "preact/hooks";
import { openChain } from "../../importing/status";
import { route } from "../../navigation/route";
import { selected } from "../../navigation/selection";
import { typedYield } from "../../store/yields";
import { importFiles } from "../../widgets/importing/importer";
import { ModelPicker, SymbolPage } from "../../widgets/symbol/SymbolPage";
import { Refusal } from "./ChainSource";
import { Screen } from "./Screen";
import { makeOptionsViewModel, type OptionsViewModel } from "./viewModel";
import "./options.css";

/** A table that is pasted outside any box is opened as a file would be. */
function onPaste({ target, clipboardData }: ClipboardEvent) {
  const text = clipboardData?.getData("text/plain") ?? "";
  if (text.trim().includes("\n") && !(target as Element).closest("input, textarea"))
    void importFiles([new File([text], "Pasted table.txt")]);
}

function Body({ forecast, match, refusal }: OptionsViewModel) {
  const { symbol } = forecast.listing;
  if (!forecast.quantiles[0].length) {
    return (
      <section class="card stack">
        <p>This model gives only the odds of down, flat and up. Choose another to value options.</p>
        <ModelPicker symbol={symbol} />
      </section>
    );
  }
  return (
    <>
      {refusal && <Refusal message={refusal} symbol={symbol} />}
      <Screen key={forecast.listing.id} forecast={forecast} match={match} />
    </>
  );
}

export default function OptionsView() {
  const [{ asof, spot, after }, open] = [route.value.params, openChain.value];
  const dividendYield = selected.value && typedYield(selected.value);
  useEffect(() => (addEventListener("paste", onPaste), () => removeEventListener("paste", onPaste)), []);
  return (
    <SymbolPage
      work={(context) => makeOptionsViewModel(context, open)}
      settings={[asof, spot, after, dividendYield, open?.chains, open?.expiry]}
    >
      {(_, viewModel) => <Body {...viewModel} />}
    </SymbolPage>
  );
}
