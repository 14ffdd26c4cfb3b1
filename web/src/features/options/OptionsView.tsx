import { openChain } from "../../importing/status";
import { route } from "../../navigation/route";
import { selected } from "../../navigation/selection";
import { typedYield } from "../../store/yields";
import { ModelPicker, SymbolPage } from "../../widgets/symbol/SymbolPage";
import { Refusal } from "./Chain";
import { Screen } from "./Screen";
import { makeOptionsViewModel, type OptionsViewModel } from "./viewModel";
import "./options.css";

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
  return (
    <SymbolPage
      work={(context) => makeOptionsViewModel(context, open)}
      settings={[asof, spot, after, dividendYield, open?.chains, open?.expiry]}
    >
      {(_, viewModel) => <Body {...viewModel} />}
    </SymbolPage>
  );
}
