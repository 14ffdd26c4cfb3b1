import { useState } from "preact/hooks";
import { preference, setPreference } from "../../../store/preferences";

/**
 * A remembered figure, and the way to change it. It is NaN while its box holds something that can't be taken, so
 * that no answer is worked out from a default in its place.
 */
export function usePreference(name: string) {
  const [refused, setRefused] = useState<string>();
  function change(value?: number) {
    setRefused(Number.isNaN(value) ? name : undefined);
    void setPreference(name, value);
  }
  return [preference(name) ?? (refused === name ? NaN : undefined), change] as const;
}

/** A percentage as a share: 0.04 for 4. */
export const asShare = (percent?: number): number | undefined => percent && percent / 100;
