import type { JsonObject } from "@/lib/json/values";
import { stringifyExact } from "../exact-json";
import {
  nonEmpty,
  optional,
  readBoolean,
  readChoice,
  readContent,
  readList,
  readObject,
  readString,
  refuse,
  shape,
} from "../fields";
import { portableToolId } from "../identifiers";
import { chatContent, chatParts, isText, PART_BLOCKS, readTextPart, textPart, type Part } from "./chat-parts";

const USER_BLOCKS = [...PART_BLOCKS, "tool_result"] as const;
const ASSISTANT_BLOCKS = ["text", "tool_use", "thinking", "redacted_thinking"] as const;

const readMessage = shape({ mapped: ["role", "content"] });
const readToolUse = shape({
  mapped: ["type", "id", "name", "input"],
  dropped: ["cache_control"],
  neutral: { caller: [{ type: "direct" }] },
});
const readToolResult = shape({
  mapped: ["type", "tool_use_id", "content", "is_error", "status"],
  dropped: ["cache_control"],
});

function systemMessages(value: unknown, path: string): JsonObject[] {
  const content = chatContent(readContent(value, path, readTextPart));
  return content === "" ? [] : [{ role: "system", content }];
}

function hasFailed(result: JsonObject, path: string): boolean {
  const status = readChoice(result.status ?? "completed", `${path}.status`, ["completed", "failed"]);
  return optional(result.is_error, `${path}.is_error`, readBoolean) ?? status === "failed";
}

/** A tool message holds only text, so images and files are handed back to go in the next user message. */
function toolResult(block: JsonObject, path: string): { message: JsonObject; attachments: Part[] } {
  const result = readToolResult(block, path);
  const id = portableToolId(readString(result.tool_use_id, `${path}.tool_use_id`));
  const parts = readContent(result.content, `${path}.content`, chatParts).flat();
  const texts = parts.filter(isText);
  const attachments: Part[] = parts.filter((part) => !isText(part));
  if (attachments.length > 0) {
    texts.push(textPart("[Attachments follow in the next user message.]"));
    attachments.unshift(textPart(`[Attachments from tool call ${id}:]`));
  }
  const content = `${hasFailed(result, path) ? "Error: " : ""}${chatContent(texts)}`;
  return { message: { role: "tool", tool_call_id: id, content }, attachments };
}

function userMessages(content: unknown, contentPath: string): JsonObject[] {
  const results: JsonObject[] = [];
  const parts = readContent(content, contentPath, (block, path) => {
    if (readChoice(block.type, `${path}.type`, USER_BLOCKS) !== "tool_result") return chatParts(block, path);
    const { message, attachments } = toolResult(block, path);
    results.push(message);
    return attachments;
  }).flat();
  if (parts.length === 0 && results.length > 0) return results;
  return [...results, { role: "user", content: chatContent(parts) }];
}

function toolCall(block: JsonObject, path: string): JsonObject {
  const { id, name, input } = readToolUse(block, path);
  return {
    id: portableToolId(readString(id, `${path}.id`)),
    type: "function",
    function: {
      name: readString(name, `${path}.name`),
      arguments: stringifyExact(readObject(input ?? {}, `${path}.input`)),
    },
  };
}

function assistantMessages(content: unknown, contentPath: string): JsonObject[] {
  const calls: JsonObject[] = [];
  let text = "";
  let reasoning = "";
  readContent(content, contentPath, (block, path) => {
    const type = readChoice(block.type, `${path}.type`, ASSISTANT_BLOCKS);
    if (type === "text") text += readTextPart(block, path).text;
    if (type === "tool_use") calls.push(toolCall(block, path));
    // Signed thinking is Claude's own. Unsigned thinking came from a compatible server, which may need it back.
    if (type === "thinking" && !block.signature) reasoning += readString(block.thinking, `${path}.thinking`);
  });
  return [
    {
      role: "assistant",
      content: text === "" && calls.length > 0 ? null : text,
      reasoning_content: reasoning || undefined,
      tool_calls: nonEmpty(calls),
    },
  ];
}

const MESSAGES_BY_ROLE = { system: systemMessages, user: userMessages, assistant: assistantMessages };

function chatMessages(value: unknown, path: string): JsonObject[] {
  const message = readMessage(value, path);
  const role = readChoice(message.role, `${path}.role`, ["user", "assistant", "system"]);
  return MESSAGES_BY_ROLE[role](message.content, `${path}.content`);
}

/** Chat's `messages` for a Messages call's `system` and `messages`. */
export function chatConversation(body: JsonObject): JsonObject[] {
  const messages = readList(body.messages, "messages", chatMessages).flat();
  const last = messages.at(-1);
  // Messages continues a closing assistant turn, where Chat Completions would start a new one.
  if (!last || last.role === "assistant") refuse("messages", "end with a user message");
  return [...systemMessages(body.system, "system"), ...messages];
}
