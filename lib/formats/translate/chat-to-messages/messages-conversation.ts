import type { JsonObject } from "@/lib/json/values";
import { parseArguments } from "../exact-json";
import { malformed, readChoice, readList, readObject, readString, refuse, shape } from "../fields";
import { portableToolId } from "../identifiers";
import { compact, messagesBlocks } from "./messages-blocks";

const ROLES = ["system", "developer", "user", "assistant", "tool"] as const;
const USER_PARTS = ["text", "image_url", "file"] as const;

const readPlainMessage = shape({ mapped: ["role", "content"], dropped: ["cache_control"] });
const readToolMessage = shape({
  mapped: ["role", "content", "tool_call_id"],
  dropped: ["name", "cache_control"],
});
const readAssistantMessage = shape({
  mapped: ["role", "content", "refusal", "tool_calls"],
  dropped: ["annotations", "parsed", "reasoning_content", "reasoning", "cache_control"],
});
const readToolCall = shape({ mapped: ["id", "type", "function"], dropped: ["index"] });
const readCalledFunction = shape({ mapped: ["name", "arguments"], dropped: ["parsed_arguments"] });

interface Turn {
  role: "user" | "assistant";
  blocks: JsonObject[];
}

class Conversation {
  readonly system: JsonObject[] = [];
  readonly turns: Turn[] = [];
  /** The id that went out for the latest call with each of the caller's ids. */
  private readonly toolIds = new Map<string, string>();
  private toolCallCount = 0;

  add(message: JsonObject, path: string): void {
    const role = readChoice(message.role, `${path}.role`, ROLES);
    if (role === "assistant") return this.append(role, this.assistantBlocks(message, path));
    if (role === "tool") return this.append("user", [this.toolResult(message, path)]);

    const { content } = readPlainMessage(message, path);
    if (role === "user") return this.append(role, messagesBlocks(content, `${path}.content`, USER_PARTS));
    this.system.push(...messagesBlocks(content, `${path}.content`, ["text"]));
  }

  /** Messages wants the results of parallel calls in one turn, and refuses an empty turn. */
  private append(role: Turn["role"], blocks: JsonObject[]): void {
    const last = this.turns.at(-1);
    if (last?.role === role) last.blocks.push(...blocks);
    else if (blocks.length > 0) this.turns.push({ role, blocks });
  }

  private assistantBlocks(message: JsonObject, path: string): JsonObject[] {
    const { content, refusal, tool_calls } = readAssistantMessage(message, path);
    return [
      ...messagesBlocks(content, `${path}.content`, ["text", "refusal"]),
      ...messagesBlocks(refusal, `${path}.refusal`, ["text"]),
      ...readList(tool_calls ?? [], `${path}.tool_calls`, (call, callPath) => this.toolUse(call, callPath)),
    ];
  }

  private toolUse(value: unknown, path: string): JsonObject {
    const call = readToolCall(value, path);
    readChoice(call.type ?? "function", `${path}.type`, ["function"]);
    const called = readCalledFunction(call.function, `${path}.function`);
    const argumentsPath = `${path}.function.arguments`;
    const input = parseArguments(readString(called.arguments ?? "", argumentsPath));
    return {
      type: "tool_use",
      id: this.uniqueToolId(readString(call.id, `${path}.id`)),
      name: readString(called.name, `${path}.function.name`),
      input: input ?? malformed(argumentsPath, "the text of a JSON object"),
    };
  }

  /** Some servers number their calls afresh in each turn, and Messages refuses an id that repeats. */
  private uniqueToolId(id: string): string {
    this.toolCallCount += 1;
    const unique = portableToolId(this.toolIds.has(id) ? `${id}#${this.toolCallCount}` : id);
    this.toolIds.set(id, unique);
    return unique;
  }

  private toolResult(message: JsonObject, path: string): JsonObject {
    const { content, tool_call_id } = readToolMessage(message, path);
    const id = readString(tool_call_id, `${path}.tool_call_id`);
    return {
      type: "tool_result",
      tool_use_id: this.toolIds.get(id) ?? portableToolId(id),
      content: compact(messagesBlocks(content, `${path}.content`, USER_PARTS)),
    };
  }
}

/** The `system` and `messages` fields for a Chat call's `messages`. */
export function messagesConversation(messages: unknown): JsonObject {
  const conversation = new Conversation();
  readList(messages, "messages", (message, path) => conversation.add(readObject(message, path), path));
  // Messages would continue a closing assistant turn, where Chat Completions starts a new one.
  if (conversation.turns.at(-1)?.role !== "user") {
    refuse("messages", "end with a tool result or a user message that is not empty");
  }
  return {
    system: compact(conversation.system),
    messages: conversation.turns.map(({ role, blocks }) => ({ role, content: compact(blocks) })),
  };
}
