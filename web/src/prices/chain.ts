/** The quotes of a security's options, at one time. The twin of prices/chain.py. */
import { messages } from "@spec/chains.json";
import { filledIn, type Values } from "./messages";

/** One option. Days count from 1970, and whatever the chain doesn't give is NaN. */
export interface Contract {
  expiry: number;
  kind: "call" | "put";
  strike: number;
  bid: number;
  ask: number;
  /** Its closing or last price. It is only read from a table that has no bids and asks. */
  last: number;
  volume: number;
  /** The day of its last trade. */
  traded: number;
}

export interface Chain {
  /** Of its file. */
  name: string;
  /** The security's. Empty if the chain doesn't say. */
  symbol: string;
  /** The day of the quotes. */
  day?: number;
  /** The security's price at the time. */
  spot?: number;
  /** The shares in a contract, where all have the same number. */
  multiplier?: number;
  /** A date in the file's name, for contracts that have no expiry. */
  namedExpiry?: number;
  contracts: Contract[];
}

export const chainMessage = (key: keyof typeof messages, values: Values): string =>
  filledIn(messages[key], values);
