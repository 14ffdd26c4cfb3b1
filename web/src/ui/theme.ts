import { signal } from "@preact/signals";

export type Theme = "light" | "dark";

/** The theme that the page has, which whatever draws on a canvas must follow. */
export const theme = signal<Theme>("light");

export function showTheme(next: Theme): void {
  document.documentElement.dataset.theme = next;
  theme.value = next;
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
