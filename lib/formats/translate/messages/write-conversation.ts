import { parseArguments } from "@/lib/json/exact-json";
import { BadJson, outlineOf } from "@/lib/json/scan";
import type { JsonObject } from "@/lib/json/values";
import type { CallPart, Part, Turn } from "../neutral-call";

const DATA_URL_HEAD = /^data:([^;,]+)[^,]*,/i;

export interface Message {
  role: "user" | "assistant";
  content: JsonObject[];
}

function source(url: string): JsonObject {
  const [head, type] = DATA_URL_HEAD.exec(url) ?? [];
  if (!head || !type) return { type: "url", url };
  return {
    type: "base64",
    media_type: type.toLowerCase().replace("image/jpg", "image/jpeg"),
    data: url.slice(head.length),
  };
}

/** Arguments that a model once got wrong must not end the conversation, so they go as text. */
function inputOf({ input }: CallPart): JsonObject {
  if (typeof input !== "string") return input;
  try {
    // This is JSON inside a string, so the gateway's limits on nesting and size have not seen it.
    outlineOf(input);
  } catch (error) {
    if (error instanceof BadJson) return { invalid_json: input };
    throw error;
  }
  return parseArguments(input) ?? { invalid_json: input };
}

function blockOf(part: Part, isNested: boolean): JsonObject | never[] {
  if (part.type === "reasoning")
    return part.mark ? { type: "thinking", thinking: "", signature: part.mark } : [];
  const cache_control = isNested ? undefined : (part.cache ?? undefined);
  switch (part.type) {
    case "text":
      // Messages refuses a text block that is empty or all white space.
      return /\S/.test(part.text) ? { type: "text", text: part.text, cache_control } : [];
    case "image":
      return { type: "image", source: source(part.url), cache_control };
    case "file":
      return { type: "document", source: source(part.url), title: part.name, cache_control };
    case "call":
      return { type: "tool_use", id: part.id, name: part.name, input: inputOf(part), cache_control };
    case "result": {
      const content = compact(part.content.flatMap<JsonObject>((inner) => blockOf(inner, true)));
      return {
        type: "tool_result",
        tool_use_id: part.id,
        content,
        is_error: part.failed || undefined,
        cache_control,
      };
    }
  }
}

/** A lone text block as a string, which is how a caller of Messages would have written it. */
export function compact(blocks: JsonObject[]): unknown {
  const [first] = blocks;
  if (blocks.length === 1 && first?.type === "text" && !first.cache_control) return first.text;
  return blocks.length > 0 ? blocks : undefined;
}

const isResult = ({ type }: JsonObject) => type === "tool_result";

/** All system text moves to the front. Neighbouring turns of one role are joined, and empty ones left out. */
export function writeConversation(turns: Turn[]): { system: JsonObject[]; messages: Message[] } {
  const system: JsonObject[] = [];
  const messages: Message[] = [];
  for (const { role, parts } of turns) {
    const blocks = parts.flatMap<JsonObject>((part) => blockOf(part, false));
    const last = messages.at(-1);
    if (role === "system") for (const block of blocks) system.push(block);
    else if (last?.role === role) for (const block of blocks) last.content.push(block);
    else if (blocks.length > 0) messages.push({ role, content: blocks });
  }
  // Results must come before anything else in their turn.
  for (const { content } of messages) content.sort((a, b) => Number(isResult(b)) - Number(isResult(a)));
  // Messages would continue a closing assistant turn, where the other formats start a new one.
  if (messages.at(-1)?.role !== "user")
    messages.push({ role: "user", content: [{ type: "text", text: "Continue." }] });
  return { system, messages };
}
