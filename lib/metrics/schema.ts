import { z } from "zod";
import { choice } from "@/lib/values/fields";
import { METRIC_DIRECTIONS, METRIC_KINDS } from "./definition";

export const MetricName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^[a-z][a-z0-9_]{0,63}$/,
    "A metric's name is up to 64 letters, digits and underscores, starting with a letter",
  );

const SCOPES = ["request", "unit"] as const;
const MISSING = ["ignore", "zero"] as const;

const Definition = z.strictObject({
  kind: choice(METRIC_KINDS),
  better: choice(METRIC_DIRECTIONS),
  scope: choice(SCOPES),
  missing: choice(MISSING).describe("`zero` is for outcomes that are reported only when they happen"),
});

export const MetricDraft = Definition.extend({
  name: MetricName,
  scope: Definition.shape.scope.default("request"),
  missing: Definition.shape.missing.default("ignore"),
});
export type MetricDraft = z.infer<typeof MetricDraft>;

export const MetricChange = Definition.partial();
export type MetricChange = z.infer<typeof MetricChange>;

export const Metric = z.object({
  id: z.uuid().nullable().describe("Null for a built-in metric"),
  name: z.string(),
  label: z.string(),
  kind: z.enum(METRIC_KINDS),
  better: z.enum(METRIC_DIRECTIONS),
  scope: z.enum(SCOPES),
  missing: z.enum(MISSING),
  feedback: z.boolean().describe("Reported through POST /v1/feedback"),
});
export type Metric = z.infer<typeof Metric>;
