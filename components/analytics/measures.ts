import {
  formatCompact,
  formatCount,
  formatDollars,
  formatMs,
  formatPercent,
  type Formatter,
  plural,
} from "@/components/format/numbers";
import { NO_LATENCY, NO_PRICE, sampleNote } from "@/components/format/samples";
import type { UsageFigures } from "@/lib/totals/schema";

export interface Measure {
  label: string;
  value: (figures: UsageFigures) => number | null;
  format: Formatter;
  /** What the figure rests on. */
  note: (figures: UsageFigures) => string | null;
  unknownReason: string;
  /** Amounts add up across groups, and are 0 in a period with no call. An average is neither. */
  isAmount: boolean;
}

const COUNT = { format: formatCount, unknownReason: "No calls", isAmount: true };

export const MEASURES = {
  cost: {
    label: "Cost",
    value: (figures) => figures.total_cost,
    format: formatDollars,
    note: (figures) => sampleNote(figures.cost_samples, figures, "priced"),
    unknownReason: NO_PRICE,
    isAmount: true,
  },
  calls: {
    ...COUNT,
    label: "Calls",
    value: (figures) => figures.requests,
    note: ({ avg_cost }) => (avg_cost === null ? null : `${formatDollars(avg_cost)} a priced call`),
  },
  tokens: {
    label: "Tokens",
    value: (figures) => figures.total_tokens,
    format: formatCompact,
    note: (figures) => sampleNote(figures.token_samples, figures, "counted"),
    unknownReason: "No call came with a token count",
    isAmount: true,
  },
  latency: {
    label: "Average latency",
    value: (figures) => figures.avg_latency_ms,
    format: formatMs,
    note: (figures) => sampleNote(figures.latency_samples, figures, "timed"),
    unknownReason: NO_LATENCY,
    isAmount: false,
  },
  errors: {
    ...COUNT,
    label: "Errors",
    value: (figures) => figures.error_count,
    note: ({ error_count, requests }) =>
      requests === 0 ? null : `${formatPercent(error_count / requests)} of ${plural(requests, "call")}`,
  },
} satisfies Record<string, Measure>;
