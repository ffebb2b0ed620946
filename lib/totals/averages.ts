import { toDollars } from "@/lib/values/money";

interface Sums {
  latency_samples: number;
  latency_ms: number;
  cost_samples: number;
  cost_nanos: number;
}

export const roundedRatio = (part: number, whole: number, decimals: number): number =>
  Math.round((part * 10 ** decimals) / whole) / 10 ** decimals;

/** With no samples a figure is unknown, which is not the same as zero. */
export const averagesOf = ({ latency_samples, latency_ms, cost_samples, cost_nanos }: Sums) => ({
  latency_samples,
  avg_latency_ms: latency_samples ? roundedRatio(latency_ms, latency_samples, 1) : null,
  cost_samples,
  total_cost: cost_samples ? toDollars(cost_nanos) : null,
  avg_cost: cost_samples ? toDollars(cost_nanos / cost_samples) : null,
});
