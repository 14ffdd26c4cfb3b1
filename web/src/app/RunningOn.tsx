import { type Backend, backend, type Choice, choice, gpu } from "../engine/backendChoice";
import { chooseBackend } from "../navigation/backend";
import { Select } from "../ui/Select";
import { BACKEND_NAMES } from "../ui/format";

const PARTS: Record<Backend, string> = { webgl: "graphics card", wasm: "processor", cpu: "processor" };
const CHOICES: Record<Choice, string> = {
  auto: "Automatic",
  wasm: "Processor",
  webgl: "Graphics card",
  cpu: "Processor, slow mode",
};
const GPU_NOTES = {
  untried: "",
  preparing: "Getting the graphics card ready…",
  ready: "The graphics card is ready for work that suits it.",
  failed: "The graphics card can't be used here.",
};

/** Says which part of the device did the latest work, and lets the visitor choose. */
export function RunningOn() {
  const latest = backend.value;
  const mayUseGpu = choice.value === "auto" || choice.value === "webgl";
  return (
    <details class="running-on" data-running-on={latest} data-gpu={gpu.value}>
      <summary>Speed settings</summary>
      <Select
        label="Run on"
        options={Object.entries(CHOICES).filter(([value]) => value !== "cpu" || choice.value === "cpu")}
        value={choice.value}
        onChange={(chosen) => chooseBackend(chosen as Choice)}
      />
      <p>
        {latest && `Running on the ${PARTS[latest]}, with ${BACKEND_NAMES[latest]}. `}
        {mayUseGpu && latest !== "webgl" && GPU_NOTES[gpu.value]}
      </p>
    </details>
  );
}
