import { computed, effect, signal } from "@preact/signals";
import { deviceSettings } from "../support/deviceSettings";

type Theme = "light" | "dark";

const KEY = "tickercast.theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const ofSystem = signal<Theme>(prefersDark.matches ? "dark" : "light");
prefersDark.addEventListener("change", ({ matches }) => (ofSystem.value = matches ? "dark" : "light"));

const chosen = signal(deviceSettings()?.getItem(KEY) as Theme | null);

export const theme = computed(() => chosen.value ?? ofSystem.value);
effect(() => void (document.documentElement.dataset.theme = theme.value));

/** Switching back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const next = theme.value === "dark" ? "light" : "dark";
  chosen.value = next === ofSystem.value ? null : next;
  if (chosen.value) deviceSettings()?.setItem(KEY, next);
  else deviceSettings()?.removeItem(KEY);
}

/** Looking a colour up makes the browser restyle the page, so each is looked up once. */
const colors = new Map<string, string>();

function lookUp(token: string): string {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${token})`;
  const rgb = getComputedStyle(probe).color;
  probe.remove();
  return rgb;
}

/** A colour token such as `accent` as `rgb(…)`, for a canvas, which knows no CSS variables. */
export function color(token: string, opacity = 1): string {
  const key = `${theme.peek()} ${token}`;
  const rgb = colors.get(key) ?? lookUp(token);
  colors.set(key, rgb);
  return rgb.replace(/^rgb\((.*)\)$/, `rgba($1, ${opacity})`);
}
