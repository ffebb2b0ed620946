import { isObject, type JsonObject } from "@/lib/json/values";
import type { CallRequest } from "./call-request";

/** What the model is given to read. */
export interface Input {
  texts: string[];
  /** Images, audio and files. */
  media: number;
  /** Tokens that were sent as numbers. */
  tokens: number;
}

const STRUCTURE = /^(role|type|id|.+_id|signature|encrypted_content|cache_control|status)$/;
/** Where a media part keeps its bytes or its address. */
const PAYLOAD = /^(data|file_data|url|image_url|file_url)$/;
/** Definitions that the model reads too. */
export const SCHEMA_FIELDS = ["tools", "functions", "response_format", "output_config", "text"];
const MEDIA_PARTS = new Set([
  "image",
  "image_url",
  "input_image",
  "input_audio",
  "file",
  "input_file",
  "base64",
  "url",
]);

/** `free` is JSON of the caller's own design, such as a tool's input, in which no name has a meaning for us. */
type Place = "message" | "media" | "free";

function collect(value: unknown, input: Input, place: Place): void {
  if (typeof value === "string") input.texts.push(value);
  else if (typeof value === "number") input.tokens++;
  else if (Array.isArray(value)) for (const item of value) collect(item, input, place);
  else if (isObject(value)) collectFields(value, input, place);
}

// A caller can give a message any `type`, and a provider may ignore it. So only the payload of media is passed over.
function collectFields(object: JsonObject, input: Input, outer: Place): void {
  const isMedia = outer === "message" && typeof object.type === "string" && MEDIA_PARTS.has(object.type);
  if (isMedia) input.media++;
  const place = isMedia ? "media" : outer;
  for (const [field, inner] of Object.entries(object)) {
    const isLabel = place !== "free" && STRUCTURE.test(field);
    const isPayload = place === "media" && PAYLOAD.test(field) && typeof inner === "string";
    if (!isLabel && !isPayload) collect(inner, input, field === "input" ? "free" : place);
  }
}

export function inputOf({ format, body }: CallRequest): Input {
  const input: Input = { texts: [], media: 0, tokens: 0 };
  for (const field of format.inputFields) collect(body[field], input, "message");
  return input;
}

/** Every text of the caller's that can reach the model. */
export function textsOf(request: CallRequest): string[] {
  const input = inputOf(request);
  for (const field of [...SCHEMA_FIELDS, "prediction", "nrouter_prompt_variables"])
    collect(request.body[field], input, "free");
  return input.texts;
}
