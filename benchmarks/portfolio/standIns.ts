/** Each symbol's fall in a crash, beside its stand-in's had its prices begun a year after that crash. */
import { closeOn } from "../../web/src/risk/series";
import { CRASHES } from "../../web/src/risk/crashes";
import { sensitivityOf } from "../../web/src/risk/market";
import { type Histories, typed } from "./histories";
import { countBelow } from "../../web/src/support/sorted";

const YEAR = 365;

export default function standIns({ histories, market }: { histories: Histories; market: string }) {
  const { [market]: index, ...others } = typed(histories);
  return CRASHES.slice(0, 2).flatMap(({ name, start, end }) =>
    Object.values(others).flatMap((own) => {
      const [from, to] = [1, 4].map((years) => countBelow(own.days, end + years * YEAR));
      const young = { ...own, days: own.days.slice(from, to), adjClose: own.adjClose.slice(from, to) };
      const [real, ofMarket] = [own, index].map((one) => closeOn(one, end) / closeOn(one, start));
      if (!real || to - from < YEAR / 2) return [];
      return { crash: name, real: real - 1, market: ofMarket - 1, stand_in: ofMarket ** sensitivityOf(young, index) - 1 };
    }),
  );
}
