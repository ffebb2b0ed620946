// Reads a reply as its caller got it, in the caller's own format.
import { createParser } from "eventsource-parser";
import { DEFAULT_RULES } from "@/lib/formats/model-rules";
import { codecOf } from "@/lib/formats/translate";
import { edited } from "@/lib/formats/translate/draft";
import { offeredName } from "@/lib/formats/translate/identifiers";
import { Maker } from "@/lib/formats/translate/marks";
import { NeutralReply, type ReplyContext, textOf } from "@/lib/formats/translate/neutral-reply";
import { Untranslatable } from "@/lib/formats/translation";
import type { WireFormat } from "@/lib/formats/wire-format";
import { parseExact } from "@/lib/json/exact-json";
import { isObject, type JsonObject, objectsOf, parseObject, stringOf } from "@/lib/json/values";
import type { Answer } from "../content";

/** Nothing is reshaped, and no reasoning is kept. */
const AS_IT_IS: ReplyContext = {
  requestId: "",
  at: new Date(0),
  model: "",
  wishes: { reasoning: "none", aliases: new Map() },
  shape: { bareJson: false, madeNullable: new Map() },
  maker: new Maker("", true),
  rules: DEFAULT_RULES,
};

function eventsIn({ stream }: WireFormat, text: string): JsonObject[] {
  const events: (JsonObject | null)[] = [];
  createParser({ onEvent: ({ data }) => events.push(stream?.skim(data) ?? parseObject(data)) }).feed(text);
  return events.filter((event) => event !== null);
}

const firstChoiceOf = ({ choices }: JsonObject) => objectsOf(choices).filter(({ index }) => !index);

/** Chat Completions' custom tool calls and its older `function_call` are never translated, so its reader knows neither. */
function withFunctionCalls(message: unknown): unknown {
  if (!isObject(message) || !(message.tool_calls ?? message.function_call)) return message;
  const calls = objectsOf(message.tool_calls).map((call) =>
    isObject(call.custom)
      ? { ...call, function: { name: call.custom.name, arguments: call.custom.input } }
      : call,
  );
  const older = isObject(message.function_call) ? [{ index: 0, function: message.function_call }] : [];
  return { ...message, tool_calls: calls.length > 0 ? calls : older };
}

function narrowed(part: JsonObject): JsonObject {
  if (!part.choices) return part;
  const choices = firstChoiceOf(part).map((choice) =>
    edited(choice, {
      message: withFunctionCalls(choice.message),
      delta: withFunctionCalls(choice.delta),
    }),
  );
  return { ...part, choices };
}

/** Of several choices, only the first is read. Null if the reply cannot be read. */
export function readAnswer(format: WireFormat, text: string, streamed: boolean): Answer | null {
  const whole = streamed ? null : parseExact(text);
  const parts = streamed ? eventsIn(format, text) : whole ? [whole] : [];
  if (parts.length === 0) return null;
  const { Reader } = codecOf(format);
  // Completions is the one format that no provider's reply is translated from.
  if (!Reader)
    return {
      text: parts
        .flatMap(firstChoiceOf)
        .map((choice) => stringOf(choice.text) ?? "")
        .join(""),
      calls: [],
    };

  const reply = new NeutralReply(AS_IT_IS);
  const reader = new Reader(reply);
  try {
    if (whole) reader.whole(narrowed(whole));
    else for (const event of parts) reader.event(narrowed(event));
    reader.end?.();
    reply.settle();
  } catch (error) {
    if (error instanceof Untranslatable || error instanceof RangeError) return null;
    throw error;
  }
  const { blocks } = reply;
  return {
    text: textOf(blocks, "text") + textOf(blocks, "refusal"),
    // The names are those that reading the call gives its tools.
    calls: blocks.flatMap((block) =>
      block.type === "call" ? { name: offeredName(block.name, undefined), arguments: block.text } : [],
    ),
  };
}
