import type { JsonObject } from "@/lib/json/values";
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
import { chatConversation } from "./chat-conversation";
import { chatSchema } from "./chat-schema";
import { chatTools } from "./chat-tools";

const MAX_STOP_SEQUENCES = 4;
const MAX_USER_LENGTH = 64;

const readBody = shape({
  mapped: [
    "model",
    "stream",
    "max_tokens",
    "system",
    "messages",
    "temperature",
    "top_p",
    "stop_sequences",
    "tools",
    "tool_choice",
    "output_config",
    "thinking",
    "metadata",
  ],
  dropped: ["cache_control"],
  neutral: { service_tier: ["auto", "standard_only"], speed: ["standard"] },
});
const readOutputConfig = shape({ mapped: ["format", "effort"] });
const readFormat = shape({ mapped: ["type", "schema"] });
const readThinking = shape({ mapped: ["type", "display"] });
const readMetadata = shape({ mapped: ["user_id"] });

function stop(value: unknown, path: string): string[] | undefined {
  const sequences = readList(value, path, readString);
  if (sequences.length > MAX_STOP_SEQUENCES) refuse(path, `use ${MAX_STOP_SEQUENCES} sequences or fewer`);
  return nonEmpty(sequences);
}

function responseFormat(value: unknown, path: string): JsonObject {
  const format = readFormat(value, path);
  const type = readChoice(format.type, `${path}.type`, ["json_schema"]);
  const schema = chatSchema(format.schema, `${path}.schema`);
  return { type, json_schema: { name: "output", strict: true, schema } };
}

function wantsThinking(value: unknown, path: string): boolean {
  const type = readChoice(readObject(value, path).type, `${path}.type`, ["adaptive", "disabled"]);
  readThinking(value, path);
  return type === "adaptive";
}

function reasoningEffort(effort: unknown, thinking: unknown): string | undefined {
  const thinks = optional(thinking, "thinking", wantsThinking);
  if (effort != null) return readChoice(effort, "output_config.effort", EFFORTS);
  // Some models do not reason at all unless they are given a level.
  return thinks ? "medium" : undefined;
}

function user(metadata: unknown, path: string): string | undefined {
  const id = optional(readMetadata(metadata, path).user_id, `${path}.user_id`, readEndUser);
  return id && id.length > MAX_USER_LENGTH ? sha256(id) : id;
}

/** The Chat Completions body for a Messages body. */
export function chatRequest(callerBody: JsonObject): JsonObject {
  const body = readBody(callerBody, "");
  const output = readOutputConfig(body.output_config ?? {}, "output_config");
  return {
    model: body.model,
    stream: optional(body.stream, "stream", readBoolean),
    max_tokens: optional(body.max_tokens, "max_tokens", readCount),
    messages: chatConversation(body),
    ...chatTools(body),
    temperature: optional(body.temperature, "temperature", readNumber),
    top_p: optional(body.top_p, "top_p", readNumber),
    stop: optional(body.stop_sequences, "stop_sequences", stop),
    response_format: optional(output.format, "output_config.format", responseFormat),
    reasoning_effort: reasoningEffort(output.effort, body.thinking),
    user: optional(body.metadata, "metadata", user),
  };
}
