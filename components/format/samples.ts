// What an average rests on, and why it may be unknown.
import { formatCount } from "./numbers";

export const NO_PRICE = "No call had both a price and a token count";
export const NO_LATENCY = "No call was timed";

export const sampleNote = (samples: number, { requests }: { requests: number }, verb: string) =>
  `${formatCount(samples)} of ${formatCount(requests)} ${verb}`;
