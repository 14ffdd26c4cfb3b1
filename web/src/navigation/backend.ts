/** Tells the engine which back end the address forces, or the user chose on this device. */
import { type Backend, backendSettings, type Choice } from "../engine/backendChoice";
import { deviceSettings } from "../support/deviceSettings";

const BACKENDS: Backend[] = ["webgl", "wasm", "cpu"];
const KEY = "tickercast.backend";

const named = (name?: string | null) => BACKENDS.find((each) => each === name);

export function applyBackendSettings(): void {
  const query = new URLSearchParams(location.search);
  backendSettings.value = {
    forced: named(query.get("backend")),
    chosen: named(deviceSettings()?.getItem(KEY)),
    halfPrecision: query.get("tfjsflags") === "WEBGL_FORCE_F16_TEXTURES:true",
  };
}

/** Keep the user's choice, which takes the place of any in the address. */
export function chooseBackend(next: Choice): void {
  const address = new URL(location.href);
  address.searchParams.delete("backend");
  history.replaceState(history.state, "", address);
  backendSettings.value = { ...backendSettings.value, forced: undefined, chosen: named(next) };
  if (named(next)) deviceSettings()?.setItem(KEY, next);
  else deviceSettings()?.removeItem(KEY);
}
