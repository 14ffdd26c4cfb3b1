import { useId, useRef, useState } from "preact/hooks";
import { listings } from "../../store/catalogue";
import { stopImporting } from "../importing/importer";
import { select } from "../../navigation/selection";
import { Icon } from "../../ui/Icon";
import { useAsync } from "../../ui/useAsync";
import { OriginBadge } from "./OriginBadge";
import type { Suggestion } from "./suggestions";

/** Yahoo is asked once typing has paused for this long. */
const PAUSE_MS = 300;

const load = () => import("./suggestions");

/** What is known on this device at once, and Yahoo's additions when they come. */
function useSuggestions(query: string, isOpen: boolean) {
  const local = useAsync(
    () => (isOpen ? load().then(({ suggest }) => suggest(query)) : undefined),
    [query, isOpen, listings.value],
  );
  const all = useAsync(
    async (signal) => {
      if (!local.value) return undefined;
      const { isWorthAsking, withYahoo } = await load();
      if (!isWorthAsking(query, local.value)) return undefined;
      await new Promise((passed) => setTimeout(passed, PAUSE_MS));
      return signal.aborted ? undefined : withYahoo(query, local.value);
    },
    [local.value],
  );
  return { options: (isOpen && (all.value ?? local.latest)) || [], isCurrent: Boolean(local.value) };
}

/** The best match, for an Enter that may come before the list does. */
async function bestFor(query: string): Promise<Suggestion | undefined> {
  const { suggest, isAsTyped, isWorthAsking, withYahoo } = await load();
  const found = await suggest(query);
  const isUnknown = found.length === 1 && isAsTyped(found[0]) && isWorthAsking(query, found);
  return (isUnknown ? await withYahoo(query, found) : found)[0];
}

export function Search() {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState("");
  const [active, setActive] = useState<number>();
  const { options, isCurrent } = useSuggestions(query, active !== undefined);

  function choose(option?: Pick<Suggestion, "symbol" | "from">) {
    if (!option) return;
    setQuery("");
    setActive(undefined);
    // A phone's keyboard would cover the answer.
    if (matchMedia("(pointer: coarse)").matches) input.current?.blur();
    stopImporting();
    select(option);
  }

  async function chooseActive() {
    const typed = input.current?.value.trim() ?? "";
    const shown = isCurrent && typed === query.trim() ? options[active ?? 0] : undefined;
    if (shown && (active || shown.id || shown.market)) return choose(shown);
    if (!typed) return;
    const best = await bestFor(typed).catch(() => ({ symbol: typed.toUpperCase(), from: "site" as const }));
    if (input.current?.value.trim() === typed) choose(best);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActive(options.length && ((active ?? 0) + step + options.length) % options.length);
    else if (event.key === "Enter" && !event.isComposing) void chooseActive();
    else if (event.key === "Escape") setActive(undefined);
    else return;
    event.preventDefault();
  }

  return (
    <div class="search">
      <Icon name="search" />
      <input
        ref={input}
        role="combobox"
        aria-label="Search for a symbol"
        aria-controls={id}
        aria-expanded={options.length > 0}
        aria-activedescendant={options.length ? `${id}-${active}` : undefined}
        aria-autocomplete="list"
        placeholder="Company or ticker"
        autocomplete="off"
        autocorrect="off"
        enterkeyhint="search"
        spellcheck={false}
        value={query}
        onInput={(event) => (setQuery(event.currentTarget.value), setActive(0))}
        onClick={() => setActive(0)}
        onBlur={() => setActive(undefined)}
        onKeyDown={onKeyDown}
      />
      {/* Pressing the list must not take the focus from the input, which would close it. */}
      <ul
        id={id}
        role="listbox"
        aria-label="Symbols"
        hidden={!options.length}
        onMouseDown={(event) => event.preventDefault()}
      >
        {options.map((option, i) => (
          <li
            key={`${option.from} ${option.symbol}`}
            id={`${id}-${i}`}
            role="option"
            aria-selected={i === active}
            onClick={() => choose(option)}
          >
            <b>{option.symbol}</b> <span class="muted">{option.name}</span>{" "}
            {option.market ? <small class="market">{option.market}</small> : <OriginBadge {...option} />}
          </li>
        ))}
      </ul>
    </div>
  );
}
