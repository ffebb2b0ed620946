// Calls and answers follow OpenAI's and Anthropic's own references. Only what Splitlane reads or adds is named.
import { z } from "zod";
import { FeedbackItem, MAX_FEEDBACK_ITEMS } from "@/lib/feedback/schema";
import { Id, Timestamp } from "@/lib/values/fields";

export const ModelCall = z
  .looseObject({ model: z.string().describe("A name in the catalogue") })
  .describe("Every other field is the provider's own");

export const GenerationCall = ModelCall.extend({
  stream: z.boolean().optional(),
  nrouter_prompt_template_id: Id.optional().describe("Outside a test, applies this prompt's active version"),
  nrouter_prompt_variables: z.record(z.string(), z.unknown()).optional().describe("Fills the prompt's slots"),
});

export const ProviderAnswer = z.looseObject({}).describe("The answer, in the format of the endpoint");

export const Feedback = z.union([FeedbackItem, z.array(FeedbackItem).max(MAX_FEEDBACK_ITEMS)]);

export const ListedModel = z.object({
  id: z.string(),
  object: z.literal("model"),
  created: z.number(),
  owned_by: z.string().describe("The provider's name"),
  type: z.literal("model"),
  display_name: z.string(),
  created_at: Timestamp,
});

export const ModelList = z.object({
  object: z.literal("list"),
  data: z.array(ListedModel),
  has_more: z.boolean(),
  first_id: z.string().nullable(),
  last_id: z.string().nullable(),
});

export const GatewayRefusal = z
  .looseObject({ error: z.looseObject({ message: z.string(), type: z.string().optional() }) })
  .describe("An error in the shape of the caller's own API");
