import { z } from "zod";
import { choice, Id, Name, Timestamp } from "@/lib/fields";

export const GRAINS = ["minute", "hour", "day"] as const;
export type Grain = (typeof GRAINS)[number];

export const GRAIN_MS: Record<Grain, number> = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };

export const RANGE_NAMES = ["1h", "24h", "7d", "30d", "90d", "365d"] as const;
export type Range = (typeof RANGE_NAMES)[number];

export const GROUPINGS = ["model", "key", "team", "test", "variant"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** Analytics and the request log take the same filter, and count the same calls for it. */
export const UsageFilter = z.object({
  range: choice(RANGE_NAMES)
    .default("30d")
    .describe("Whole minutes, hours or UTC days, the current one included"),
  model: Name.optional().describe("The model that served"),
  key_id: Id.optional(),
  team_id: Id.optional(),
  test_id: Id.optional(),
  variant: Name.optional(),
});
export type UsageFilter = z.infer<typeof UsageFilter>;

export const AnalyticsQuery = UsageFilter.extend({ group_by: choice(GROUPINGS).default("model") });
export type AnalyticsQuery = z.infer<typeof AnalyticsQuery>;

export const UsageFigures = z.object({
  requests: z.number(),
  error_count: z.number(),
  success_rate: z.number().nullable(),
  cost_samples: z.number(),
  total_cost: z.number().nullable(),
  avg_cost: z.number().nullable(),
  estimated_cost: z.number().describe("Charged against budgets for served calls that have no cost"),
  token_samples: z.number(),
  input_tokens: z.number().nullable(),
  output_tokens: z.number().nullable(),
  total_tokens: z.number().nullable(),
  latency_samples: z.number(),
  avg_latency_ms: z.number().nullable(),
});
export type UsageFigures = z.infer<typeof UsageFigures>;

const Point = UsageFigures.extend({ time: Timestamp });

export const Analytics = z.object({
  from: Timestamp,
  to: Timestamp,
  bucket: z.enum(GRAINS),
  totals: UsageFigures,
  series: z.array(Point).describe("Periods with no call are absent"),
  groups: z
    .array(
      UsageFigures.extend({
        id: z
          .string()
          .nullable()
          .describe("What to filter by. Null for the calls that have no team, test or variant"),
        name: z.string().nullable().describe("Null too where the team or test has been deleted"),
        series: z.array(Point).nullable().describe("For the first six groups"),
      }),
    )
    .describe("Costliest first"),
});
export type Analytics = z.infer<typeof Analytics>;

export const TrafficQuery = z.object({
  model: Name.optional().describe("The requested model. Left out: every model"),
});

export const TrafficProfile = z
  .object({
    calls: z.number().describe("Calls looked at: the newest of the last seven days"),
    complete: z.boolean().describe("Whether these are all the calls of the last seven days"),
    days: z.number().describe("The time that they cover"),
    calls_per_day: z.number().nullable(),
    keys: z.number(),
    end_users: z.number(),
    end_user_share: z.number().nullable().describe("Calls that carry an end-user id"),
    streamed_share: z.number().nullable(),
    rated_share: z.number().nullable(),
    avg_input_tokens: z.number().nullable(),
    avg_output_tokens: z.number().nullable(),
    endpoints: z.array(z.string()),
  })
  .describe("What recent traffic says about a test that is being planned");
export type TrafficProfile = z.infer<typeof TrafficProfile>;
