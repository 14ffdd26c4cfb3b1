/** Word the messages of reading and cleaning. Python words them from the same files. */
import reading from "@spec/messages.json";
import cleaning from "@spec/repairs.json";
import { ReadError, type Question } from "./options";
import type { Repair } from "./prices";

const messages = { ...reading, ...cleaning };

/** A note names this many dates, and counts the rest. */
export const DATES_NAMED = 3;

export type MessageKey = keyof typeof messages;
export type Values = Record<string, string | number>;

export const filledIn = (template: string, values: Values): string =>
  template.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));

export const messageFor = (key: MessageKey, values: Values): string => filledIn(messages[key], values);

/** Make the repair whose kind is also its message's key. */
export function repairFor(key: MessageKey, values: Values = {}, date = ""): Repair {
  return { kind: key, date, message: messageFor(key, { date, ...values }), doubtful: false };
}

export const refusal = (key: MessageKey, values: Values, question?: Question): ReadError =>
  new ReadError(messageFor(key, values), question);

const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export const countRows = (count: number): string => (count === 1 ? "1 row" : `${grouped(count)} rows`);

/** The given first few, and how many more there are. */
export const someOf = (items: string[], total: number): string =>
  items.join(", ") + (total > items.length ? ` and ${grouped(total - items.length)} more` : "");
