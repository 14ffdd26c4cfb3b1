import { expect, test } from "vitest";
import { directionInWords } from "../../../../web/src/features/forecast/direction";

test("a tilt in the odds reads as a call only where the record shows skill at direction", () => {
  for (const verdict of [undefined, "no different", "worse", "too little data"] as const) {
    expect(directionInWords([0.39, 0.13, 0.48], verdict)).toMatch(/not a buy signal/);
    expect(directionInWords([0.7, 0.1, 0.2], verdict)).toMatch(/not a sell signal/);
  }
  expect(directionInWords([0.7, 0.1, 0.2], "better")).toMatch(/finds a fall likelier/);
  expect(directionInWords([0.3, 0.38, 0.32], "better")).toMatch(/about as likely/);
});
