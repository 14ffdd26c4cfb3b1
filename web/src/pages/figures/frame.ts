/** The page inside `<Figures>`. It draws the latest scene that it was sent, and skips any that it missed. */
import "../../ui/styles/theme.css";
import "./frame.css";
import { draw } from "./draw";
import type { Figure, Scene } from "../../ui/figures/figure";

const FEW_POINTS = 50;

let scene: Scene = { figures: [], theme: "" };
let isDrawing = false;
let isBehind = false;
const drawn = new WeakMap<Element, string>();

const element = (tag: string, className = "") => Object.assign(document.createElement(tag), { className });

function newCard(): Element {
  const card = document.body.appendChild(element("section", "card stack tight"));
  card.append(element("h2"), element("p", "muted small"), element("div"), element("p", "visually-hidden"));
  return card;
}

async function fill(card: Element, figure: Figure): Promise<void> {
  const [title, note, holder, spoken] = card.children;
  const width = holder.clientWidth;
  const state = JSON.stringify([figure, width, scene.theme]);
  if (drawn.get(card) === state) return;
  drawn.set(card, state);
  [title.textContent, note.textContent] = [figure.title, figure.note];
  spoken.textContent = figure.spoken ?? "";
  // Drawn off the page and swapped in, so that a moving line doesn't flicker.
  const area = element("div");
  await draw(area, figure, width, scene.theme).catch(() => (area.textContent = "This can't be drawn."));
  area.ariaHidden = String(figure.kind !== "table"); // Vega's hundreds of marks are only noise when read out.
  holder.replaceChildren(area);
  holder.className = figure.kind;
  holder.classList.toggle("sparse", figure.kind === "scatter" && figure.points.length < FEW_POINTS);
  holder.setAttribute("role", figure.kind === "table" ? "group" : "img");
  holder.setAttribute("aria-label", figure.title);
  await new Promise((resume) => setTimeout(resume));
}

async function redraw(): Promise<void> {
  isBehind = true;
  if (isDrawing) return;
  isDrawing = true;
  while (isBehind) {
    isBehind = false;
    const { figures, theme } = scene;
    document.documentElement.dataset.theme = theme;
    const cards = [...document.querySelectorAll(".card")];
    cards.splice(figures.length).forEach((card) => card.remove());
    figures.forEach(({ wide }, i) => (cards[i] ??= newCard()).classList.toggle("wide", Boolean(wide)));
    for (const [i, figure] of figures.entries()) await fill(cards[i], figure);
  }
  isDrawing = false;
}

addEventListener("message", ({ origin, data }) => {
  if (origin !== location.origin || !data?.figures) return;
  scene = data;
  void redraw();
});
addEventListener("resize", redraw);
new ResizeObserver(() => {
  const { height } = document.body.getBoundingClientRect();
  if (frameElement && height) (frameElement as HTMLElement).style.height = `${Math.ceil(height)}px`;
}).observe(document.body);
