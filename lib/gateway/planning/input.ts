import { isObject } from "@/lib/json/values";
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

function collect(value: unknown, input: Input, inToolInput: boolean): void {
  if (typeof value === "string") input.texts.push(value);
  else if (typeof value === "number") input.tokens++;
  else if (Array.isArray(value)) for (const item of value) collect(item, input, inToolInput);
  else if (!isObject(value)) return;
  else if (!inToolInput && typeof value.type === "string" && MEDIA_PARTS.has(value.type)) input.media++;
  else {
    for (const [field, inner] of Object.entries(value)) {
      if (inToolInput || !STRUCTURE.test(field)) collect(inner, input, inToolInput || field === "input");
    }
  }
}

export function inputOf({ format, body }: CallRequest): Input {
  const input: Input = { texts: [], media: 0, tokens: 0 };
  for (const field of format.inputFields) collect(body[field], input, false);
  return input;
}
