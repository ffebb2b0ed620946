export const METRIC_KINDS = ["rate", "amount"] as const;
export const METRIC_DIRECTIONS = ["higher", "lower"] as const;
export const DISPLAY_UNITS = ["usd", "ms"] as const;

export interface MetricDefinition {
  name: string;
  kind: (typeof METRIC_KINDS)[number];
  better: (typeof METRIC_DIRECTIONS)[number];
  scope: "request" | "unit";
  /** `zero` is for outcomes that are reported only when they happen, such as a purchase. */
  missing: "ignore" | "zero";
  /** Reported by the caller's application, so it says something about the quality of the answers. */
  feedback: boolean;
  /** In lower case, so that it fits inside a sentence. */
  label: string;
  /** Absent for rates and plain numbers. */
  displayUnit?: (typeof DISPLAY_UNITS)[number];
}

const MEASURED = { better: "lower", scope: "request", missing: "ignore", feedback: false } as const;

export const BUILT_IN_METRICS: readonly MetricDefinition[] = [
  { ...MEASURED, name: "cost", kind: "amount", label: "cost per call", displayUnit: "usd" },
  {
    ...MEASURED,
    name: "cost_per_unit",
    kind: "amount",
    scope: "unit",
    label: "cost per unit",
    displayUnit: "usd",
  },
  { ...MEASURED, name: "calls_per_unit", kind: "amount", scope: "unit", label: "calls per unit" },
  { ...MEASURED, name: "latency", kind: "amount", label: "latency", displayUnit: "ms" },
  { ...MEASURED, name: "ttft", kind: "amount", label: "time to first token", displayUnit: "ms" },
  { ...MEASURED, name: "error_rate", kind: "rate", label: "error rate" },
  { ...MEASURED, name: "incomplete_rate", kind: "rate", label: "incomplete-answer rate" },
  {
    name: "thumbs_up",
    kind: "rate",
    better: "higher",
    scope: "request",
    missing: "ignore",
    feedback: true,
    label: "thumbs-up",
  },
];
