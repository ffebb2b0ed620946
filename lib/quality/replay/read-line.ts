// Makes a call of one line of a replay file, in any of the layouts of docs/replay.md.
import { FORMATS } from "@/lib/formats";
import { chat } from "@/lib/formats/chat";
import { completions } from "@/lib/formats/completions";
import { messages } from "@/lib/formats/messages";
import { CHAT_FIELDS } from "@/lib/formats/translate/chat/read-call";
import type { WireFormat } from "@/lib/formats/wire-format";
import { CallRequest, ownEnvelope, scalarText } from "@/lib/gateway/planning/call-request";
import { ApiError } from "@/lib/http/api-error";
import { GatewayError, invalidRequest } from "@/lib/http/gateway-error";
import { ObjectText, type Spelt } from "@/lib/json/object-text";
import { BadJson, decodeBody } from "@/lib/json/scan";
import { isObject, type JsonObject, objectOf, stringOf } from "@/lib/json/values";
import type { ReplayedCall } from "../content";
import { formatByShape } from "./format-by-shape";
import type { FileLine } from "./split-lines";

const MAX_ASSIGNMENT_KEY = 1024;
/** A prompt and completion example sets no limit, and the endpoint's own is 16 tokens. */
const EXAMPLE_MAX_TOKENS = 1024;
const ENDPOINTS = [...FORMATS.values()].filter(({ entersTests }) => entersTests);
/** Only the body is checked. The model will be each variant's own. */
const ANY_ENVELOPE = ownEnvelope("", new Date(0), { model: "any" });

function inner({ value, text }: Spelt, field: string): Spelt {
  const found = value[field];
  if (!isObject(found)) throw invalidRequest(`${field} must be a JSON object`);
  return { value: found, text: ObjectText.of(text.raw(field)) };
}

function formatAt(url: unknown): WireFormat {
  const path = stringOf(url)
    ?.trim()
    .toLowerCase()
    .replace(/^\/?(v1\/)?/, "/")
    .replace(/\/$/, "");
  const format = ENDPOINTS.find((each) => each.path === path);
  if (format) return format;
  throw invalidRequest(`url must be one of ${ENDPOINTS.map((each) => `/v1${each.path}`).join(", ")}`);
}

/** A training example names no model and sets no limit. In a request, a closing assistant message is a prefill, and stays. */
const isExample = (value: JsonObject) =>
  ["model", ...chat.tokenLimitFields].every((field) => value[field] == null);

/** Leaves the question: not the answer that was to be learnt, the messages' weights, or the fields for a grader. */
function questionOf({ value, text: example }: Spelt): ObjectText {
  const text = ObjectText.of("{}");
  for (const field of CHAT_FIELDS.keys()) {
    const given = example.raw(field);
    if (given !== undefined && field !== "metadata") text.setRaw(field, given);
  }
  if (!Array.isArray(value.messages)) return text;
  const asked = value.messages.findLastIndex((message) => objectOf(message).role !== "assistant") + 1;
  const withoutWeight = (item: string) => {
    const message = ObjectText.of(item);
    message.delete("weight");
    return item.startsWith("{") ? message.toString() : item;
  };
  return text.setRaw("messages", `[${text.items("messages").slice(0, asked).map(withoutWeight).join(",")}]`);
}

function requestIn(line: Spelt): [WireFormat, ObjectText] {
  const { value, text } = line;
  if ("params" in value && "custom_id" in value) return [messages, inner(line, "params").text];
  if ("body" in value && ("custom_id" in value || "url" in value)) {
    const body = inner(line, "body");
    return [value.url == null ? formatByShape(body.value) : formatAt(value.url), body.text];
  }
  if (objectOf(value.input).messages != null) return [chat, questionOf(inner(line, "input"))];

  const format = formatByShape(value);
  if (format === chat && isExample(value)) return [chat, questionOf(line)];
  if (format === completions && "completion" in value) {
    text.delete("completion");
    if (!text.has("max_tokens")) text.set("max_tokens", EXAMPLE_MAX_TOKENS);
  }
  return [format, text];
}

function takeAssignmentKey({ value: { assignment_key: given }, text }: Spelt): string | null {
  const key = scalarText(given, () => text.raw("assignment_key"));
  text.delete("assignment_key");
  if (given != null && (key === null || key.length > MAX_ASSIGNMENT_KEY))
    throw invalidRequest(
      `assignment_key must be text of at most ${MAX_ASSIGNMENT_KEY} characters, or a number`,
    );
  return key?.trim() || null;
}

function parseLine(source: string): Spelt {
  try {
    const line = ObjectText.read(Buffer.from(source));
    if (line) return line;
    throw new BadJson("This is not a JSON object");
  } catch (error) {
    if (!(error instanceof BadJson) || /^\{.*\}$/s.test(source)) throw error;
    throw invalidRequest(
      `${error.message}. A JSON Lines file has one whole object on each line, with no brackets around them and no commas between them`,
    );
  }
}

function callIn(source: string): ReplayedCall {
  const line = parseLine(source);
  const assignmentKey = takeAssignmentKey(line);
  const [format, text] = requestIn(line);
  const body = text.toString();
  const request = new CallRequest(ANY_ENVELOPE, format, Buffer.from(body));
  if (request.features.some((feature) => /^invalid:\w+\.role$/.test(feature)))
    throw invalidRequest(
      "A message has no role that this endpoint knows, such as user or assistant in lower case",
    );
  if (format.required.includes("messages") && request.neutral.turns.every(({ role }) => role === "system"))
    throw invalidRequest("messages holds nothing to answer");
  return { path: format.path, body, assignmentKey, endUser: request.endUser };
}

/** Null for a blank line. Throws 400 with the line's number and the cause, and never any of its text. */
export function readLine({ number, bytes }: FileLine): ReplayedCall | null {
  try {
    const source = decodeBody(bytes).trim();
    return source ? callIn(source) : null;
  } catch (error) {
    if (!(error instanceof BadJson || error instanceof GatewayError)) throw error;
    const cause = error.message.replace(/^The body/, "This");
    throw new ApiError("invalid", `Line ${number}: ${cause}.`, { fields: { line: number } });
  }
}
