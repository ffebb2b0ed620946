import { stringOf, type JsonObject } from "@/lib/json/values";
import { EFFORTS } from "../efforts";
import {
  nonEmpty,
  optional,
  readBoolean,
  readChoice,
  readCount,
  readList,
  readNumber,
  readObject,
  readString,
  refuse,
  shape,
} from "../fields";
import { readEndUser, sha256 } from "../identifiers";
import { messagesConversation } from "./messages-conversation";
import { messagesSchema } from "./messages-schema";
import { messagesTools } from "./messages-tools";

const DEFAULT_MAX_TOKENS = 4096;

const readBody = shape({
  mapped: [
    "model",
    "stream",
    "stream_options",
    "messages",
    "max_tokens",
    "max_completion_tokens",
    "temperature",
    "top_p",
    "stop",
    "tools",
    "tool_choice",
    "parallel_tool_calls",
    "response_format",
    "reasoning_effort",
    "user",
    "safety_identifier",
  ],
  dropped: ["metadata", "prediction", "prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"],
  neutral: {
    n: [1],
    frequency_penalty: [0],
    presence_penalty: [0],
    logit_bias: [{}],
    logprobs: [false],
    top_logprobs: [0],
    modalities: [["text"]],
    service_tier: ["auto", "default"],
    store: [false],
    verbosity: ["medium"],
  },
});
const readFormat = shape({ mapped: ["type", "json_schema"] });
const readJsonSchema = shape({ mapped: ["schema", "description", "strict"], dropped: ["name"] });

function sampling(body: JsonObject): JsonObject {
  const temperature = optional(body.temperature, "temperature", readNumber);
  const topP = optional(body.top_p, "top_p", readNumber);
  if (temperature !== undefined && temperature > 1) refuse("temperature", "use 1 or less");
  // Several Claude models refuse the two together, so one that is at its default gives way.
  if (topP === undefined || topP === 1) return { temperature };
  return { temperature: temperature === 1 ? undefined : temperature, top_p: topP };
}

function stopSequence(value: unknown, path: string): string {
  const sequence = readString(value, path);
  return /\S/.test(sequence) ? sequence : refuse(path, "a stop sequence needs more than white space");
}

function stopSequences(value: unknown, path: string): string[] | undefined {
  if (typeof value === "string") return [stopSequence(value, path)];
  return nonEmpty(readList(value, path, stopSequence));
}

function outputFormat(value: unknown, formatPath: string): JsonObject | undefined {
  const format = readFormat(value, formatPath);
  if (readChoice(format.type, `${formatPath}.type`, ["text", "json_schema"]) === "text") return undefined;

  const path = `${formatPath}.json_schema`;
  const definition = readJsonSchema(format.json_schema, path);
  const strict = optional(definition.strict, `${path}.strict`, readBoolean) ?? false;
  const schema = readObject(definition.schema, `${path}.schema`);
  const purpose = optional(definition.description, `${path}.description`, readString);
  const description = [purpose, stringOf(schema.description)].filter(Boolean).join("\n\n") || undefined;
  return {
    type: "json_schema",
    schema: messagesSchema({ ...schema, description }, `${path}.schema`, strict),
  };
}

function output(body: JsonObject): JsonObject {
  const format = optional(body.response_format, "response_format", outputFormat);
  const level = optional(body.reasoning_effort, "reasoning_effort", (value, path) =>
    readChoice(value, path, ["none", ...EFFORTS]),
  );
  const effort = level === "none" ? undefined : level;
  return {
    thinking: level === "none" ? { type: "disabled" } : undefined,
    output_config: format || effort ? { format, effort } : undefined,
  };
}

/** Anthropic asks for an opaque id, and applications often send an email address. */
function metadata(body: JsonObject): JsonObject | undefined {
  const endUser =
    optional(body.user, "user", readEndUser) ||
    optional(body.safety_identifier, "safety_identifier", readEndUser);
  return endUser ? { user_id: sha256(endUser) } : undefined;
}

/** The Messages body for a Chat Completions body. */
export function messagesRequest(callerBody: JsonObject): JsonObject {
  const body = readBody(callerBody, "");
  return {
    model: body.model,
    stream: optional(body.stream, "stream", readBoolean),
    max_tokens:
      optional(body.max_completion_tokens, "max_completion_tokens", readCount) ??
      optional(body.max_tokens, "max_tokens", readCount) ??
      DEFAULT_MAX_TOKENS,
    ...messagesConversation(body.messages),
    ...messagesTools(body),
    ...sampling(body),
    ...output(body),
    stop_sequences: optional(body.stop, "stop", stopSequences),
    metadata: metadata(body),
  };
}
