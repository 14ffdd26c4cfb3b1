import { expect, test } from "vitest";
import { keptApart } from "../../../web/src/ui/charts/ticks";

test.each([
  ["apart already", [150, 50], [150, 50]],
  ["crowded", [110, 100, 105], [160, 100, 130]],
  ["at the top", [0, 0], [15, 45]],
  ["at the bottom", [200, 190], [185, 155]],
])("labels that are %s keep their order, their room and the axis", (_, positions, moved) => {
  expect(keptApart(positions, 30, 200)).toEqual(moved);
});
