// Nearly every event of a stream carries a few characters of the answer and nothing else that is new. Each
// pattern here matches only valid JSON of that kind, and is several times quicker than parsing it. What it
// gives is the event without the fields that only repeat earlier events, or that nothing reads.
import type { JsonObject } from "@/lib/json/values";

/** A pattern's stack grows with the text, and a long event is mostly text, which the parser reads as quickly. */
const MAX_LENGTH = 2000;

const CHARACTER = String.raw`[^"\\\0-\x1f]`;
const STRING = String.raw`"${CHARACTER}*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${CHARACTER}*)*"`;
const INTEGER = String.raw`(?:0|[1-9]\d{0,14})`;
/** One field with any of these names, and a value that holds no others. */
const anyOf = (names: string) => String.raw`"(?:${names})":(?:${STRING}|${INTEGER}|null|\[\])`;

const CHUNK_FIELD = `(?:${anyOf("id|object|created|model|system_fingerprint|service_tier|provider|obfuscation")}|"usage":null)`;
const CHOICE_FIELD = `(?:"index":0|"(?:logprobs|finish_reason|native_finish_reason|token_ids)":null)`;
const CHAT = new RegExp(
  String.raw`^\{(?:${CHUNK_FIELD},)*"choices":\[\{(?:${CHOICE_FIELD},)*` +
    String.raw`"delta":\{(?:"role":"assistant",)?"content":(${STRING})(?:,"reasoning(?:_content)?":null)?\}` +
    String.raw`(?:,${CHOICE_FIELD})*\}\](?:,${CHUNK_FIELD})*\}$`,
);

/** Anthropic pads an event with spaces. */
const MESSAGES = new RegExp(
  String.raw`^\{"type":"content_block_delta","index":(${INTEGER}),` +
    String.raw`"delta":\{"type":"\w+","(text|thinking|partial_json)":(${STRING}) *\} *\}$`,
);

const EVENT_FIELDS = `(?:${anyOf("sequence_number|item_id|content_index|summary_index|logprobs|obfuscation")},)*`;
const RESPONSES = new RegExp(
  String.raw`^\{"type":"(response\.\w+\.delta)",${EVENT_FIELDS}(?:"delta":(${STRING}),${EVENT_FIELDS})?` +
    String.raw`"output_index":(${INTEGER})(?:,${EVENT_FIELDS}"delta":(${STRING}))?` +
    String.raw`(?:,${anyOf("sequence_number|logprobs|obfuscation")})*\}$`,
);

const match = (pattern: RegExp, text: string) => (text.length > MAX_LENGTH ? null : pattern.exec(text));

/**
 * V8 copies a slice up to this length. A longer one points into the text that it was cut from, so a translation,
 * which keeps the answer so far, would keep the provider's whole stream in memory. The parser always copies.
 */
const LONGEST_COPIED_SLICE = 12;

const unquoted = (spelt = '""') =>
  spelt.length - 2 > LONGEST_COPIED_SLICE || spelt.includes("\\")
    ? (JSON.parse(spelt) as string)
    : spelt.slice(1, -1);

export function skimChatChunk(text: string): JsonObject | null {
  const found = match(CHAT, text);
  return found && { choices: [{ delta: { content: unquoted(found[1]) } }] };
}

export function skimMessagesEvent(text: string): JsonObject | null {
  const found = match(MESSAGES, text);
  if (!found) return null;
  const [name, piece] = [found[2], unquoted(found[3])];
  const delta =
    name === "text" ? { text: piece } : name === "thinking" ? { thinking: piece } : { partial_json: piece };
  return { type: "content_block_delta", index: Number(found[1]), delta };
}

export function skimResponsesEvent(text: string): JsonObject | null {
  const found = match(RESPONSES, text);
  return found && { type: found[1], output_index: Number(found[3]), delta: unquoted(found[4] ?? found[2]) };
}
