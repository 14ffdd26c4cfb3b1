import { type Listing, paramsOf } from "../../store/catalogue";
import type { Model } from "../../engine/engine";
import { diskModels } from "../../store/models";
import { href, navigate } from "../../navigation/route";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { factsOf, settingsOf, symbolsOf } from "./cardDetails";
import { useState } from "preact/hooks";
import { seriesFromFile } from "../../importing/series";
import { FileButton } from "../../ui/FileButton";
import { Problem } from "../../ui/Problem";
import { closeModel, giveExtras } from "./fromDisk";
import { DescriptionList } from "../../ui/DescriptionList";

const ABOUT: Record<string, string> = {
  pretrained: "One small network, trained once on many markets, that forecasts any symbol.",
  walk: "The yardstick: the price stays where it is, give or take its usual swings of the past year.",
  lstm: "A recurrent network (LSTM) that adjusts a volatility forecast, trained on one symbol.",
  gru: "A recurrent network (GRU) that adjusts a volatility forecast, trained on one symbol.",
  "conv-lstm": "A convolution and LSTMs that adjust a volatility forecast, trained on one symbol.",
  seq2seq: "An encoder that reads the past and a decoder that steps through the days ahead.",
  direction: "A classifier that gives tomorrow's odds of down, flat and up, and no range.",
};

interface Props {
  model: Model;
  title: string;
  /** The symbol to forecast with it. */
  listing?: Listing;
}

/** Ask for each extra series that a bundle names, since it doesn't carry them. */
function Extras({ model }: { model: Model }) {
  const [error, setError] = useState<unknown>();
  const name = model.card.extras[model.extras.length];

  function read([file]: File[]) {
    setError(undefined);
    seriesFromFile(name, file).then((series) => giveExtras(model, [...model.extras, series]), setError);
  }

  return (
    <>
      <div class="notice warn row spread">
        <p>To forecast, this model also needs the series {name}.</p>
        <FileButton onFiles={read}>Choose its file</FileButton>
      </div>
      <Problem error={error} />
    </>
  );
}

export function About({ model, title, listing }: Props) {
  const { card } = model;
  const symbols = symbolsOf(card);
  const lacksSeries = model.extras.length < card.extras.length;
  const isFromDisk = diskModels.value.includes(model);
  return (
    <section class="card stack model-about" aria-label="About the model">
      <div class="page-head">
        <div class="stack tight">
          <h2 class="row">
            {title}
            <span class="badge good">
              <Icon name="check" /> Checked on this device
            </span>
          </h2>
          <p class="muted">
            {Object.hasOwn(ABOUT, card.family)
              ? ABOUT[card.family]
              : `A network of its maker's own, ${card.family}.`}
          </p>
        </div>
        <div class="row">
          {isFromDisk && <Button onClick={() => (navigate("models"), closeModel(model))}>Close it</Button>}
          {listing && !lacksSeries && (
            <a class="button primary" href={href("forecast", { ...paramsOf(listing), model: model.name })}>
              Forecast with it
            </a>
          )}
        </div>
      </div>
      {isFromDisk && lacksSeries && <Extras model={model} />}
      <DescriptionList class="stats" items={factsOf(card)} />
      {card.cutoff && (
        <details class="small">
          <summary>Settings and symbols</summary>
          <p class="muted">{settingsOf(card).join(" · ")}</p>
          <p class="muted">{symbols.join(", ")}</p>
        </details>
      )}
    </section>
  );
}
