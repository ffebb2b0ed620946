import { z } from "zod";
import { Coverage } from "@/lib/analysis/schema";
import { TEST_KINDS } from "@/lib/metrics/scored";
import { GRAINS, UsageFigures, UsageFilter } from "@/lib/totals/schema";
import { choice, Name, Paging, Timestamp } from "@/lib/values/fields";
import { IdList } from "@/lib/values/list-query";

export const GROUPINGS = ["model", "key", "team", "test", "variant"] as const;
export type Grouping = (typeof GROUPINGS)[number];

export const AnalyticsQuery = UsageFilter.extend({
  group_by: choice(GROUPINGS).default("model"),
  limit: Paging.shape.limit.unwrap().optional().describe("The most groups to give. Left out: every group"),
  offset: Paging.shape.offset.describe("How many groups to pass over"),
});
export type AnalyticsQuery = z.infer<typeof AnalyticsQuery>;

export const RangeQuery = UsageFilter.pick({ range: true });

const Point = UsageFigures.extend({ time: Timestamp });

export const MOST_FALLBACKS = 20;

export const Analytics = z.object({
  from: Timestamp,
  to: Timestamp,
  bucket: z.enum(GRAINS),
  totals: UsageFigures,
  test_calls: z
    .object({ shadow: UsageFigures, judge: UsageFigures })
    .describe(
      "The calls that tests made themselves, under the same filter. They are in `totals` only if `purpose` names them",
    ),
  series: z.array(Point).describe("Periods with no call are absent"),
  groups: z
    .array(
      UsageFigures.extend({
        id: z
          .string()
          .nullable()
          .describe("What to filter by. Null for the calls that have no team, test or variant"),
        name: z.string().nullable().describe("Null too where the team or test has been deleted"),
        failed_over: z
          .number()
          .describe(
            "Calls that went on to a fallback. For a model, those that it failed itself, which are not among its `requests`",
          ),
        series: z.array(Point).nullable().describe("For the six costliest groups"),
      }),
    )
    .describe("Costliest first"),
  group_count: z.number().describe("Whatever `limit` and `offset` are"),
  fallbacks: z
    .array(
      z.object({
        model: z.string().describe("The model that failed"),
        fallback_model: z.string().describe("The model that the calls ended on"),
        test_id: z.uuid().nullable().describe("The test or the rollout that the calls were in"),
        variant_name: z.string().nullable(),
        calls: z.number(),
        errors: z.number().describe("Those of the calls that no fallback answered either"),
      }),
    )
    .describe(`Failures that went on to a fallback: the ${MOST_FALLBACKS} most frequent kinds`),
});
export type Analytics = z.infer<typeof Analytics>;

const AudienceIds = IdList.optional().describe("Of the planned audience, with commas between");

export const TrafficQuery = z.object({
  key_ids: AudienceIds,
  team_ids: AudienceIds,
  template_ids: AudienceIds,
  kind: z
    .enum(TEST_KINDS)
    .default("live")
    .describe("For a shadow test, only the calls that its control served count"),
  model: Name.optional().describe("The requested model. Left out: every model"),
  variant_models: z
    .string()
    .transform((text) => text.split("\n").filter((line) => line.trim() !== ""))
    .pipe(z.array(Name).max(10, "must name at most 10 models"))
    .optional()
    .describe("The models of the planned variants, one on each line, the control's first"),
});
export type TrafficQuery = z.infer<typeof TrafficQuery>;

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

export const TrafficForecast = TrafficProfile.extend({
  coverage: Coverage.nullable().describe(
    "What a test of `variant_models` that measures streams would have had. Null without that parameter",
  ),
  coverage_with_state: Coverage.nullable().describe("The same with `keep_state_hours` above 0"),
});
export type TrafficForecast = z.infer<typeof TrafficForecast>;
