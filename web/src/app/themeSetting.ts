/** Chooses the theme: the one that the user switched to, or else the system's. */
import { effect, signal } from "@preact/signals";
import { deviceSettings } from "../support/deviceSettings";
import { showTheme, type Theme, theme } from "../ui/theme";

const KEY = "tickercast.theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const ofSystem = signal<Theme>(prefersDark.matches ? "dark" : "light");
prefersDark.addEventListener("change", ({ matches }) => (ofSystem.value = matches ? "dark" : "light"));

const chosen = signal(deviceSettings()?.getItem(KEY) as Theme | null);

effect(() => showTheme(chosen.value ?? ofSystem.value));

/** Switching back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const next = theme.value === "dark" ? "light" : "dark";
  chosen.value = next === ofSystem.value ? null : next;
  if (chosen.value) deviceSettings()?.setItem(KEY, next);
  else deviceSettings()?.removeItem(KEY);
}
