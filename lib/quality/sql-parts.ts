import { JUDGE_METRIC } from "@/lib/metrics/scored";
import { CALLS, countingFailures, JUDGE_COUNTS } from "@/lib/scores/schema";
import { MOST_WAITING } from "./judge/giving-way";
import { RANDOM_SAMPLES, WORST_SAMPLES } from "./samples/choose-samples";

/** Fills the `{{…}}` in this folder's SQL files. */
export const QUALITY_SQL = {
  calls_metric: CALLS,
  shadow_judge_metric: JUDGE_METRIC.shadow,
  live_judge_metric: JUDGE_METRIC.live,
  counting_failures: countingFailures(""),
  most_waiting: String(MOST_WAITING),
  random_samples: String(RANDOM_SAMPLES),
  worst_samples: String(WORST_SAMPLES),
  judge_counts_raised: JUDGE_COUNTS.map((name) => `${name} = b.${name} + added.${name}`).join(", "),
  judge_counts_summed: JUDGE_COUNTS.map(
    (name) => `coalesce(sum((counts -> '${name}')::int), 0) AS ${name}`,
  ).join(", "),
};
