import { useEffect, useErrorBoundary } from "preact/hooks";
import { catalogue, loadCatalogue } from "../store/catalogue";
import { carryNotes, keepReconciled } from "../store/reconciling";
import { StarredPrices } from "../widgets/services/onDemand";
import { IconButton } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Problem } from "../ui/Problem";
import { useAsync } from "../ui/useAsync";
import { Footer } from "./Footer";
import { href, route } from "../navigation/route";
import { hrefOfView, selected, SYMBOL_VIEWS } from "../navigation/selection";
import { theme } from "../ui/theme";
import { toggleTheme } from "./themeSetting";
import { UndoToast } from "./UndoToast";
import { Unreadable } from "./Unreadable";
import { VIEWS } from "./views";
import "./app.css";

const ready = loadCatalogue().then(carryNotes).then(keepReconciled);

function CurrentView({ name }: { name: string }) {
  const [crash] = useErrorBoundary();
  const { value: View, error } = useAsync(
    async () => (await Promise.all([VIEWS[name].load(), ready]))[0].default,
    [],
  );
  if (error ?? crash) return <Problem error={error ?? crash} />;
  return View ? <View /> : null;
}

export function App() {
  const name = Object.hasOwn(VIEWS, route.value.view) ? route.value.view : "forecast";
  const symbol = SYMBOL_VIEWS.includes(name) && selected.value ? `${selected.value.symbol} · ` : "";
  const title = `${symbol}${VIEWS[name].label} · ${catalogue.value.title}`;
  useEffect(() => void (document.title = title), [title]);
  useEffect(() => void scrollTo(0, 0), [name]);
  return (
    <>
      <header class="topbar">
        <div>
          <a class="brand" href={href("forecast")}>
            <img src="icon.svg" alt="" width="28" height="28" />
            <span>{catalogue.value.title}</span>
          </a>
          <nav class="nav tabs" aria-label="Views">
            {Object.entries(VIEWS).map(
              ([view, { label, icon, isWideOnly }]) =>
                icon && (
                  <a
                    key={view}
                    class={isWideOnly ? "wide-only" : undefined}
                    href={hrefOfView(view)}
                    aria-current={view === name ? "page" : undefined}
                  >
                    <Icon name={icon} />
                    {label}
                  </a>
                ),
            )}
          </nav>
          <IconButton
            icon={theme.value === "dark" ? "sun" : "moon"}
            label="Switch between light and dark"
            onClick={toggleTheme}
          />
        </div>
      </header>
      <main class="page stack">
        <Unreadable />
        <StarredPrices ready={ready} />
        <CurrentView key={name} name={name} />
      </main>
      <UndoToast />
      <Footer />
    </>
  );
}
