import { z } from "zod";
import { MetricName } from "@/lib/metrics/schema";
import { Id } from "@/lib/values/fields";

export const MAX_FEEDBACK_ITEMS = 1000;

export const FeedbackItem = z
  .strictObject({
    metric: MetricName,
    value: z.union([z.boolean(), z.number()], "must be true, false or a number"),
    request_id: z
      .string()
      .trim()
      .min(1)
      .max(2000)
      .optional()
      .describe("The `x-nr-request-id`, or the `id` in the reply's body"),
    unit: z.union([z.string().min(1), z.int()], "must be text, or an integer of up to 15 digits").optional(),
    test_id: Id.optional(),
  })
  .refine(
    (item) => (item.request_id === undefined) !== (item.unit === undefined),
    "Send either request_id or unit",
  )
  .refine(
    (item) => item.test_id === undefined || item.unit !== undefined,
    "Send test_id only together with unit",
  );
export type FeedbackItem = z.infer<typeof FeedbackItem>;

export const FeedbackReply = z.object({
  recorded: z.number().describe("Items stored. One about a unit that has no result in any test is not"),
});
export type FeedbackReply = z.infer<typeof FeedbackReply>;
