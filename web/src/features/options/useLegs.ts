/** The position's legs. The address holds the whole ones, and the screen also those that are being typed. */
import { useMemo, useRef, useState } from "preact/hooks";
import { legAsText, parseLegs, problemWith } from "../../forecasts/answers/legs";
import { usualKind } from "../../forecasts/answers/valuation";
import { type Params, type Route, route } from "../../navigation/route";
import { setSymbolParams } from "../../navigation/selection";
import { type Draft, splitLegs } from "./drafts";

const FIRST_DRAFT: Draft = { kind: "put", quantity: 1, strike: 0, isKindGuessed: true };
const ONE_OPTION = { ask: undefined, strike: undefined, kind: undefined, premium: undefined, iv: undefined };

/** The address's `legs`, or else the one option that its `strike`, `kind`, `premium` and `iv` describe. */
function legsIn({ legs, strike, kind, premium, iv }: Route["params"], start: number): string {
  if (legs !== undefined || !(strike || iv)) return legs ?? "";
  const chosen = kind === "put" || kind === "call" ? kind : usualKind(Number(strike || start), start);
  return `buy ${chosen} ${strike || "atm"}${premium ? ` @ ${premium}` : iv ? ` @ ${iv}%` : ""}`;
}

/** Keep the legs in the address with their expiry, `until`, so that a link means the same tomorrow. */
export function useLegs(start: number, until: string) {
  const text = legsIn(route.value.params, start);
  const [edited, setEdited] = useState<{ text: string; drafts: Draft[] }>();
  const unwritten = useRef<Params>(undefined);
  const linked = useMemo((): { drafts: Draft[]; error?: unknown } => {
    try {
      return { drafts: parseLegs(splitLegs(text), start) };
    } catch (error) {
      return { drafts: [], error };
    }
  }, [text, start]);
  const { drafts } = edited && (unwritten.current || edited.text === text) ? edited : linked;

  function write() {
    const params = unwritten.current;
    unwritten.current = undefined;
    if (params && route.peek().view === "options") setSymbolParams(params, { replace: true });
  }

  /** With a `date`, the legs move to that expiry. */
  function setLegs(changed: Draft[], date?: string) {
    const whole = changed.filter((leg) => !problemWith(leg, start));
    const legs = whole.map(legAsText).join(";");
    setEdited({ text: legs, drafts: changed });
    const expiry = legs || date ? { until: date ?? until, days: undefined } : {};
    unwritten.current = { ...ONE_OPTION, ...expiry, legs: legs || undefined };
    // A new address redraws the whole page, so it waits until the legs have been painted.
    if (date) write();
    else requestAnimationFrame(() => setTimeout(write));
  }

  return { drafts: drafts.length ? drafts : [FIRST_DRAFT], error: linked.error, setLegs };
}
