import type { Feature } from "@/lib/formats/features";
import { codecOf } from "@/lib/formats/translate";
import type { NeutralCall } from "@/lib/formats/translate/neutral-call";
import type { WireFormat } from "@/lib/formats/wire-format";
import { ObjectText } from "@/lib/json/object-text";
import { type JsonObject, objectOf, stringOf } from "@/lib/json/values";
import { lookupName } from "@/lib/values/lookup-name";
import { badRequest } from "../refusals/named-refusal";

/** A body up to this size takes too little memory to be worth reading twice. */
export const SMALL_BODY_BYTES = 16 * 1024;

const MODEL_NAME = /^.{1,255}$/su;

/** What a call's span needs of its HTTP request. */
export interface Arrival {
  /** By `performance.now()`. */
  atMs: number;
  traceparent: string | undefined;
  tracestate: string | undefined;
}

/** What comes with a call, apart from its body. */
export interface Envelope {
  id: string;
  at: Date;
  /** The model that the path names, which counts before the body's. */
  model: string | null;
  assignmentKey: string | null;
  /** The caller's headers and query string, which a provider of the same format gets. */
  forwarded: { headers: Record<string, string>; query: string };
  /** Called when the call has gone to a provider, and only its bytes are still kept. */
  onSent: (() => void) | null;
  /** Only with tracing on, and for a call that came over HTTP. */
  arrival?: Arrival | null;
}

/** For a call that Splitlane makes itself, and so has no headers to pass on. */
export const ownEnvelope = (
  id: string,
  at: Date,
  { model = null, assignmentKey = null }: Partial<Pick<Envelope, "model" | "assignmentKey">>,
): Envelope => ({
  id,
  at,
  model,
  assignmentKey,
  forwarded: { headers: {}, query: "" },
  onSent: null,
});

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
  if (missing) throw badRequest(`${missing} is required`);
  if (format.required.includes("messages") && !Array.isArray(body.messages))
    throw badRequest("messages must be an array");
  // A lenient provider would read "true" or "9000" as we did not, and so stream or spend unmeasured.
  if (body.stream != null && typeof body.stream !== "boolean")
    throw badRequest("stream must be true or false");
  // Its answer would be fetched later, and so go unmeasured.
  if (body.background === true && format.path === "/responses")
    throw badRequest("background is not supported: leave it out, and stream the response if it is slow");
  const badLimit = format.tokenLimitFields.find(
    (field) => body[field] != null && !Number.isInteger(body[field]),
  );
  if (badLimit) throw badRequest(`${badLimit} must be an integer`);
}

interface Parsed {
  body: JsonObject;
  text: ObjectText;
  neutral?: NeutralCall;
}

function parse(bytes: Buffer): Parsed {
  const read = ObjectText.read(bytes);
  if (!read) throw badRequest("The body must be a JSON object");
  return { body: read.value, text: read.text };
}

function unstored(bytes: Buffer, format: WireFormat): Buffer {
  const { text } = parse(bytes);
  text.set("store", false);
  // OpenAI takes metadata only for a completion that it stores.
  if (format.path === "/chat/completions") text.delete("metadata");
  return text.toBytes();
}

/** Where the earlier turns of a Responses call came from. */
export interface Restored {
  /** The response that the caller named as the previous one. */
  previousId: string | null;
  /** How many items at the start of the input stand for that response. */
  earlierItems: number;
  /** All that was read, which is to be kept for as long as this turn. */
  ids: string[];
  keepHours: number;
}

/** A call as it was sent. */
export class CallRequest {
  readonly id: string;
  readonly at: Date;
  readonly model: string;
  readonly lookupName: string;
  readonly stream: boolean;
  readonly endUser: string | null;
  /** The prompt template that it names, in lower case. */
  readonly templateId: string | null;
  readonly features: readonly Feature[];
  /** The caller asked for a stream's closing chunk of usage. */
  readonly wantsUsageChunk: boolean;
  private parsed: Parsed | null;

  /** Throws 400 if the body is not one that the gateway can work with. */
  constructor(
    readonly envelope: Envelope,
    readonly format: WireFormat,
    private readonly bytes: Buffer,
    /** Set if kept turns have been put back into the body. */
    readonly restored: Restored | null = null,
  ) {
    const { body, text } = (this.parsed = parse(bytes));
    this.model = (envelope.model ?? (typeof body.model === "string" ? body.model : "")).trim();
    if (!MODEL_NAME.test(this.model))
      throw badRequest("model is required, as a name of at most 255 characters");
    check(format, body);
    this.id = envelope.id;
    this.at = envelope.at;
    this.lookupName = lookupName(this.model);
    this.stream = body.stream === true && format.stream !== null;
    this.endUser = endUserOf(format, body, text);
    this.templateId = stringOf(body.nrouter_prompt_template_id)?.trim().toLowerCase() ?? null;
    this.features = this.neutral.features;
    this.wantsUsageChunk = this.neutral.wishes.usageChunk === true;
  }

  get size(): number {
    return this.bytes.length;
  }

  /** The same call under another id, which asks its provider to store nothing. */
  copy(id: string, at: Date): CallRequest {
    const isStored = this.body.store === true || this.features.includes("stored:store");
    const bytes = isStored ? unstored(this.bytes, this.format) : this.bytes;
    return new CallRequest({ ...this.envelope, id, at, onSent: null }, this.format, bytes);
  }

  get body(): JsonObject {
    return (this.parsed ??= parse(this.bytes)).body;
  }

  /** The same body as text, from which the provider's is made. */
  get text(): ObjectText {
    return (this.parsed ??= parse(this.bytes)).text;
  }

  get neutral(): NeutralCall {
    const parsed = (this.parsed ??= parse(this.bytes));
    return (parsed.neutral ??= codecOf(this.format).readCall(parsed.body));
  }

  /** While a provider works, a large call keeps only its bytes. They are parsed again if a fallback needs them. */
  keepOnlyBytes(): void {
    if (this.bytes.length <= SMALL_BODY_BYTES || !this.parsed) return;
    this.parsed = null;
    this.envelope.onSent?.();
  }
}
