/** Says what has happened to one followed symbol since the user last saw its prices, in sentences. */
import contract from "@spec/contract.json";
import { forecast } from "../../engine/engine";
import { modelsFor, openModel } from "../../store/models";
import { daysAhead } from "../../engine/daysAhead";
import { quoted } from "../../forecasts/quoted";
import { today } from "../../prices/calendars";
import type { Prices } from "../../prices/prices";
import { loadPrices } from "../../store/catalogue";
import type { Listing } from "../../store/listing";
import { justSaved, planKey, plansOf } from "../../store/plans";
import { dayOf, formatChange, formatMoney, formatShortDay } from "../../ui/format";
import { type PlanOutcome, planOutcome } from "../../store/planOutcome";
import { earningsInWords } from "../forecast/markedDays";
import { outcomeInWords } from "../plans/outcomeInWords";

/** Earnings are news from this many days before them. */
const NOTICE_DAYS = 14;

/** The plans that have closed since, and then the open ones. One that was just saved is no news. */
function planNews(listing: Listing, prices: Prices, since: number): PlanOutcome[] {
  const outcomes = plansOf(listing).flatMap((plan) => {
    const outcome = planOutcome(plan, prices);
    const isNews = outcome.isLive
      ? outcome.day > dayOf(plan.from) || !justSaved.has(planKey(plan))
      : outcome.day > since && !plan.exit;
    return isNews ? outcome : [];
  });
  return outcomes.sort((a, b) => Number(a.isLive) - Number(b.isLive));
}

/** Whether the last close left the range that was forecast for it at the last visit. */
async function moveNews(prices: Prices, since: number): Promise<string | undefined> {
  const origin = prices.days.findLastIndex((day) => day <= since);
  const last = prices.days.length - 1;
  if (origin === last || origin < contract.minRows - 1) return;
  const model = await openModel(modelsFor(prices.symbol)[0]);
  const made = await forecast(model, prices, [origin]);
  const ahead = daysAhead(made, quoted(made, last - origin))[last - origin - 1];
  const [[low, high], actual] = [ahead?.range(80) ?? [], ahead?.actual ?? NaN];
  if (!(actual < low || actual > high)) return;
  const move = `${formatChange(actual / prices.close[origin] - 1)} since ${formatShortDay(prices.days[origin])}`;
  return `At ${formatMoney(prices.close[last], prices.security.currency)} (${move}), it is ${actual < low ? "below" : "above"} its likely range.`;
}

function earningsNews({ security: { earnings } }: Prices): string | undefined {
  const next = earnings.find(({ last }) => dayOf(last) >= today());
  return next && dayOf(next.first) <= today() + NOTICE_DAYS ? earningsInWords(next) : undefined;
}

export interface SymbolNews {
  sentences: string[];
  /** A trade has closed, which is told before any other symbol's news. */
  isUrgent?: boolean;
}

export async function newsOf(listing: Listing, since: string): Promise<SymbolNews> {
  const prices = await loadPrices(listing);
  const outcomes = planNews(listing, prices, dayOf(since));
  const all = [
    ...outcomes.map((outcome) => outcomeInWords(outcome, prices)),
    await moveNews(prices, dayOf(since)),
    earningsNews(prices),
  ];
  return {
    sentences: all.filter((sentence) => sentence !== undefined),
    isUrgent: outcomes.some(({ isLive, state }) => !isLive && state !== "missed"),
  };
}
