import { useState } from "preact/hooks";
import { catalogue, type ModelListing } from "../../store/catalogue";
import { modelLabel, modelsFor, openModel } from "../../store/models";
import { navigate, route } from "../../navigation/route";
import { importFiles } from "../../widgets/importing/importer";
import { ImportStatus } from "../../widgets/importing/ImportStatus";
import { isBundle } from "./bundleFiles";
import { FileButton } from "../../ui/FileButton";
import { Problem } from "../../ui/Problem";
import { useAsync } from "../../ui/useAsync";
import { openFromDisk } from "./fromDisk";
import { ModelCard } from "./ModelCard";
import { Select } from "../../ui/Select";
import "./models.css";

/** Every model: first those for any symbol, with the ones from disk among them. */
const allModels = (): ModelListing[] => [
  ...modelsFor(""),
  ...catalogue.value.models.filter(({ symbol }) => symbol),
];

const titleOf = ({ name, symbol }: ModelListing) => `${modelLabel(name)}${symbol ? ` for ${symbol}` : ""}`;

const show = ({ name, symbol }: Pick<ModelListing, "name" | "symbol">) =>
  navigate("models", { model: name, for: symbol ?? undefined });

export default function ModelsView() {
  const models = allModels();
  const { model: name, for: symbol = null } = route.value.params;
  const named = models.find((listing) => listing.name === name && listing.symbol === symbol);
  const listing = named ?? models[0];
  const { value: model, error } = useAsync(() => openModel(listing), [listing]);
  const [chosen, choose] = useState<File[]>();
  const opening = useAsync(
    () => chosen && openFromDisk(chosen).then(({ name }) => (show({ name, symbol: null }), true)),
    [chosen],
  );

  return (
    <>
      <div class="page-head">
        <div>
          <h1>Models</h1>
          <p class="muted">What each one is made of, how it was trained, and how accurate it has been.</p>
        </div>
        <div class="toolbar">
          <FileButton pick="folder" onFiles={choose}>
            Open a model's folder
          </FileButton>
          <FileButton pick="files" onFiles={choose}>
            Open a zip
          </FileButton>
        </div>
      </div>
      <ImportStatus
        onDrop={async (files) => ((await isBundle(files)) ? choose(files) : importFiles(files))}
      />
      {chosen && !opening.value && !opening.error && (
        <p class="notice" role="status">
          Checking the model on this device…
        </p>
      )}
      <Problem error={opening.error} />
      {name && !named && (
        <Problem
          error={`There is no model “${name}” here. One from disk has to be opened again after a reload.`}
        />
      )}
      <Select
        label="Model"
        class="model-choice"
        options={models.map((each, at) => [at, titleOf(each)])}
        value={models.indexOf(listing)}
        onChange={(at) => (choose(undefined), show(models[Number(at)]))}
      />
      {error !== undefined ? (
        <Problem error={error} />
      ) : model ? (
        <ModelCard model={model} title={titleOf(listing)} symbol={listing.symbol} />
      ) : (
        <p class="skeleton waiting" role="status">
          Checking the model on this device…
        </p>
      )}
    </>
  );
}
