import { expect, test } from "vitest";
import { leanOf } from "../../../../web/src/features/forecast/lean";

test("a tilt in the odds reads as a call only where the record shows skill at direction", () => {
  for (const verdict of [undefined, "no different", "worse", "too little data"] as const) {
    expect(leanOf([0.39, 0.13, 0.48], verdict)).toMatch(/rise is no call on direction/);
    expect(leanOf([0.7, 0.1, 0.2], verdict)).toMatch(/fall is no call on direction/);
  }
  expect(leanOf([0.7, 0.1, 0.2], "better")).toMatch(/finds a fall likelier/);
  expect(leanOf([0.3, 0.38, 0.32], "better")).toMatch(/about as likely/);
});
