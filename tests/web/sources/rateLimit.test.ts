import fc from "fast-check";
import { expect, test } from "vitest";
import { msUntilTurn, recentOf } from "../../../web/src/sources/rateLimit";

test("however requests come, no minute holds more than the limit, and none waits needlessly", () => {
  const pauses = fc.array(fc.nat(20_000), { minLength: 20, maxLength: 60 });
  fc.assert(
    fc.property(pauses, (pauses) => {
      const sent: number[] = [];
      let now = 0;
      for (const pause of pauses) {
        const wait = msUntilTurn(recentOf(sent, (now += pause)), 8, now);
        if (sent.filter((time) => now - time <= 61_000).length < 8) expect(wait).toBe(0);
        sent.push((now += wait));
      }
      sent.slice(8).forEach((time, earlier) => expect(time - sent[earlier]).toBeGreaterThan(60_000));
    }),
    { seed: 1 },
  );
});

test("a clock that was put back doesn't stop all requests", () => {
  expect(msUntilTurn(new Array(8).fill(9e9), 8, 1e9)).toBe(0);
});
