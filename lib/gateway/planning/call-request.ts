import type { WireFormat } from "@/lib/formats/wire-format";
import { invalidRequest } from "@/lib/http/gateway-error";
import { ObjectText } from "@/lib/json/object-text";
import { parseBody } from "@/lib/json/scan";
import { isObject, type JsonObject, objectOf } from "@/lib/json/values";
import { lookupName } from "@/lib/values/lookup-name";

const MODEL_NAME = /^.{1,255}$/su;

/** What comes with a call, apart from its body. */
export interface Envelope {
  id: string;
  at: Date;
  assignmentKey: string | null;
  /** The caller's headers and query string, which a provider of the same format gets. */
  forwarded: { headers: Record<string, string>; query: string };
}

/** A call as it was sent. */
export interface CallRequest extends Envelope {
  format: WireFormat;
  body: JsonObject;
  /** The same body as text, from which the provider's is made. */
  text: ObjectText;
  model: string;
  lookupName: string;
  stream: boolean;
  endUser: string | null;
}

/** A string as it is, and a number as its digits, of which parsing keeps only about sixteen. */
export function scalarText(value: unknown, spelling: () => string | undefined): string | null {
  if (typeof value === "string") return value;
  if (typeof value !== "number") return null;
  return Number.isSafeInteger(value) ? String(value) : (spelling() ?? null);
}

function endUserOf(format: WireFormat, body: JsonObject, text: ObjectText): string | null {
  for (const [field, inner] of format.endUserFields) {
    const id =
      inner === undefined
        ? scalarText(body[field], () => text.raw(field))
        : scalarText(objectOf(body[field])[inner], () => ObjectText.of(text.raw(field)).raw(inner));
    if (id) return id;
  }
  return null;
}

/** Checks what the gateway itself relies on. The rest is for the provider to judge. */
function check(format: WireFormat, body: JsonObject): void {
  const missing = format.required.find((field) => body[field] == null);
  if (missing) throw invalidRequest(`${missing} is required`);
  if (format.required.includes("messages") && !Array.isArray(body.messages))
    throw invalidRequest("messages must be an array");
  // A lenient provider would read "true" or "9000" as we did not, and so stream or spend unmeasured.
  if (body.stream != null && typeof body.stream !== "boolean")
    throw invalidRequest("stream must be true or false");
  const badLimit = format.tokenLimitFields.find(
    (field) => body[field] != null && !Number.isInteger(body[field]),
  );
  if (badLimit) throw invalidRequest(`${badLimit} must be an integer`);
}

export function readRequest(
  { id, at, assignmentKey, forwarded }: Envelope,
  format: WireFormat,
  json: string,
): CallRequest {
  const { value: body, parts } = parseBody(json);
  if (!isObject(body)) throw invalidRequest("The body must be a JSON object");
  const model = typeof body.model === "string" ? body.model.trim() : "";
  if (!MODEL_NAME.test(model)) throw invalidRequest("model is required, as a name of at most 255 characters");
  check(format, body);
  const text = ObjectText.fromParts(parts);
  const stream = body.stream === true && format.stream !== null;
  return {
    id,
    at,
    assignmentKey,
    forwarded,
    format,
    body,
    text,
    model,
    lookupName: lookupName(model),
    stream,
    endUser: endUserOf(format, body, text),
  };
}
