/* global document, localStorage, location, history, fetch, DOMParser, confirm, addEventListener, setTimeout */
// Every page works without this. It adds the site's theme, live regions and a few conveniences.

const POLL_MS = 700;

try {
  document.documentElement.dataset.theme = localStorage.getItem("tickercast.theme") ?? "";
} catch {
  // The browser blocks site data, so the system's theme stands.
}

/** Parts that have not changed stay in place, so that a button is never swapped under a click. */
async function bringUpToDate(region, fresh) {
  const [olds, news] = [[...region.children], [...fresh.children]];
  const changed = news.filter((part, place) => !part.isEqualNode(olds[place] ?? null));
  // A new chart is loaded before it is shown, or it would blink at each epoch.
  const images = changed.flatMap((part) => [...document.adoptNode(part).querySelectorAll("img")]);
  await Promise.allSettled(images.map((image) => image.decode()));
  if (olds.length !== news.length) region.replaceChildren(...news);
  else changed.forEach((part) => olds[news.indexOf(part)].replaceWith(part));
  region.toggleAttribute("data-live", fresh.hasAttribute("data-live"));
}

async function poll() {
  const regions = document.querySelectorAll("[data-live]");
  if (!regions.length) return;
  if (!document.hidden) {
    const reply = await fetch(location.href).catch(() => null);
    if (reply?.redirected) return location.assign(reply.url); // Signed out meanwhile
    const text = (await reply?.text().catch(() => "")) ?? "";
    const page = new DOMParser().parseFromString(text, "text/html");
    document.getElementById("lost").hidden = Boolean(reply?.ok);
    for (const region of regions) {
      const fresh = page.getElementById(region.id);
      if (fresh) await bringUpToDate(region, fresh);
    }
  }
  setTimeout(poll, POLL_MS);
}

const chipsBeside = (control) => control.closest(".picker").querySelectorAll(".chips label");

addEventListener("DOMContentLoaded", () => {
  // A refused form is shown at the address that it was sent to, which can be neither reloaded nor polled.
  const { address } = document.body.dataset;
  if (address) history.replaceState(null, "", address);
  setTimeout(poll, POLL_MS / 2);
});

addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

addEventListener("click", ({ target }) => {
  if (!target.dataset?.tick) return;
  for (const chip of chipsBeside(target))
    if (!chip.hidden) chip.control.checked = target.dataset.tick === "all";
});

addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-filter]")) event.preventDefault();
});

addEventListener("input", ({ target }) => {
  if ("filter" in target.dataset) {
    const wanted = target.value.trim().toUpperCase();
    for (const chip of chipsBeside(target)) chip.hidden = !chip.textContent.toUpperCase().includes(wanted);
  } else if (target.dataset.limit) {
    const bytes = [...target.files].reduce((sum, { size }) => sum + size, 0);
    const problem = "That is over the limit of 100 MB. Upload them in several parts.";
    target.setCustomValidity(bytes > Number(target.dataset.limit) ? problem : "");
    target.reportValidity();
  }
});
