import { expect, test } from "vitest";
import { dayNumber } from "../../../web/src/prices/calendars";
import { doubtfulJumps } from "../../../web/src/prices/notes";

test("only a doubtful jump that changes a period's return is named for it", () => {
  const repairs = [
    { kind: "jump", date: "2020-02-19", doubtful: true },
    { kind: "split", date: "2020-03-02", doubtful: false },
    { kind: "split", date: "2020-03-09", doubtful: true },
    { kind: "halted", date: "2020-03-10", doubtful: true },
    { kind: "jump", date: "2020-03-23", doubtful: true },
    { kind: "jump", date: "2020-03-24", doubtful: true },
  ].map((repair) => ({ ...repair, message: "" }));
  const found = doubtfulJumps({ repairs }, dayNumber("2020-02-19"), dayNumber("2020-03-23"));
  expect(found.map(({ date }) => date)).toEqual(["2020-03-09", "2020-03-23"]);
});
