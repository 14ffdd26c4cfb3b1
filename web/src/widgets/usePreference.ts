import { useState } from "preact/hooks";
import { preference, setPreference } from "../store/preferences";

/**
 * A remembered figure, and the way to change it. It is NaN while its box holds something that can't be taken, so
 * that no answer is worked out from a default in its place. Until it is typed, the figure `otherwise` stands in.
 */
export function usePreference(name: string, otherwise?: string) {
  const [typed, setTyped] = useState<{ name: string; value?: number }>();
  function change(value?: number) {
    setTyped({ name, value });
    void setPreference(name, value);
  }
  const refused = Number.isNaN(typed?.value) ? NaN : undefined;
  const unset = typed?.name === name ? refused : preference(otherwise ?? name);
  return [preference(name) ?? unset, change] as const;
}

/** The size of the account in a currency. One may have been typed while the currency was unknown. */
export const useAccount = (currency: string) => usePreference(`account ${currency}`, "account ");

/** A percentage as a share: 0.04 for 4. */
export const asShare = (percent?: number): number | undefined => percent && percent / 100;
