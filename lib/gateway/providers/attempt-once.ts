import type { Dispatcher } from "undici";
import type { Outcome } from "@/lib/call-rows/schema";
import { retouched, Untranslatable } from "@/lib/formats/translation";
import { emptySummary, type ReplySummary, type WireFormat } from "@/lib/formats/wire-format";
import { parseObject } from "@/lib/json/values";
import { closedUsedConnection } from "@/lib/network/outbound";
import { merged } from "@/lib/values/merged";
import { type Attempt, planAttempt } from "../planning/attempt";
import type { Plan } from "../planning/plan";
import { Exchange } from "./exchange";
import {
  connectionFailed,
  embeddedFailure,
  pickHeaders,
  providerFailed,
  ProviderFailure,
  statusFailure,
  timedOut,
} from "./failures";
import type { Pieces } from "./pieces";
import type { ReplyHead } from "./provider-request";
import { StreamRelay } from "./relay-stream";
import type { ReplySink } from "./reply-sink";

const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const MAX_ERROR_BYTES = 1024 * 1024;
/** How long a provider may keep its connection open after a stream's closing event. */
const LINGER_MS = 1000;
/** How long a stream's opening events wait for its first content. Longer where a fallback could still take over. */
const HOLD_MS = 1000;
const HOLD_FOR_FALLBACK_MS = 10_000;
const PASSED_BACK = ["x-request-id", "request-id"];

/** How one try at one model ended. */
export interface AttemptResult {
  attempt: Attempt;
  outcome: Outcome;
  /** What the provider answered. Null if it did not. */
  status: number | null;
  summary: ReplySummary;
  /** A stream has begun, so no other model can take over. */
  started: boolean;
  failure: ProviderFailure | null;
  headers: Record<string, string>;
  /** The whole of a buffered reply, or a stream's closing events. */
  body: Pieces | string;
  /** These three are by `performance.now()`. */
  startedAt: number;
  firstTokenAt: number | null;
  endedAt: number;
}

/** Someone who waits for the reply. */
export interface Recipient {
  sink: ReplySink;
  /** The head of a stream that this attempt serves. */
  streamHeaders(attempt: Attempt): Record<string, string>;
}

/** Measures a reply without parsing most of it. Null unless its format can do that and the reply is plainly an answer. */
function measureShortened(format: WireFormat, { buffers }: Pieces): ReplySummary | null {
  const reply = format.withoutBulk && parseObject(format.withoutBulk(buffers).toString());
  return reply && !reply.error ? format.readReply(reply) : null;
}

function takeBuffered(result: AttemptResult, bytes: Pieces): void {
  const { format, translation, retouch, model } = result.attempt;
  const measured = measureShortened(format, bytes);
  if (measured) {
    result.summary = measured;
    result.body = bytes;
    return;
  }
  const text = bytes.toString();
  const reply = parseObject(text);
  const summary = reply && format.readReply(reply);
  if (!summary || (reply.error && !summary.answered)) {
    if (reply) format.readBilling?.(result.summary, reply);
    throw embeddedFailure(model.provider, "bad_reply", text);
  }
  result.summary = summary;
  if (translation) result.body = translation.whole(reply, text, summary);
  else result.body = (retouch && retouched(retouch(), reply, text)) ?? bytes;
}

export const blankResult = (attempt: Attempt): AttemptResult => ({
  attempt,
  outcome: "success",
  status: null,
  summary: emptySummary(),
  started: false,
  failure: null,
  headers: {},
  body: "",
  startedAt: performance.now(),
  firstTokenAt: null,
  endedAt: 0,
});

/** Sends the attempt's body, and then lets go of it and of the parsed call. */
function send(
  exchange: Exchange,
  agent: Dispatcher,
  { request, shared }: Plan,
  attempt: Attempt,
): Promise<ReplyHead> {
  const { model, format, forwarded } = attempt;
  const opened = exchange.open(agent, model.provider, {
    method: "POST",
    path: format.path + forwarded.query,
    headers: forwarded.headers,
    body: (attempt.body ?? planAttempt(request, shared, model).body).toBytes(),
  });
  attempt.body = null;
  request.keepOnlyBytes();
  return opened;
}

/** One try at one model. It never throws: whatever happens is a result to be recorded. */
export async function attemptOnce(
  agent: Dispatcher,
  plan: Plan,
  attempt: Attempt,
  recipient: Recipient | null,
): Promise<AttemptResult> {
  const { request } = plan;
  const sink = recipient?.sink ?? null;
  const { model, format } = attempt;
  const { provider, timeoutMs, firstByteTimeoutMs } = model;
  const result = blankResult(attempt);
  const exchange = new Exchange<"caller" | "timeout" | "first_byte" | "done">();
  let relay: StreamRelay | null = null;

  // A provider that is held back by a caller who does not read is not the one being slow.
  const deadline = setTimeout(() => exchange.stop(relay?.waitingOnCaller ? "caller" : "timeout"), timeoutMs);
  const firstByte =
    firstByteTimeoutMs === null
      ? undefined
      : setTimeout(() => exchange.stop("first_byte"), firstByteTimeoutMs);
  if (sink) sink.onLeave = () => exchange.stop("caller");

  try {
    const reply = await send(exchange, agent, plan, attempt);
    result.status = reply.statusCode;
    result.headers = pickHeaders(reply.headers, PASSED_BACK);
    if (reply.statusCode >= 300)
      throw statusFailure(provider, reply, (await exchange.readWhole(MAX_ERROR_BYTES)).toString());

    if (request.stream && format.stream) {
      relay = new StreamRelay(request, attempt, format.stream, result.summary, {
        holdMs: (plan.fallbacks.at(-1) ?? model) === model ? HOLD_MS : HOLD_FOR_FALLBACK_MS,
        onFirstEvent: () => clearTimeout(firstByte),
        onStart() {
          result.started = true;
          recipient?.sink.begin(merged(result.headers, recipient.streamHeaders(attempt)));
        },
        onFirstToken: () => (result.firstTokenAt = performance.now()),
      });
      result.body = await relay.run(exchange, sink);
    } else {
      takeBuffered(result, await exchange.readWhole(MAX_REPLY_BYTES, () => clearTimeout(firstByte)));
    }
    // Left to end by itself, the connection can be used again.
    if (!exchange.ended) setTimeout(() => exchange.stop("done"), LINGER_MS).unref();
  } catch (error) {
    const { stoppedBy } = exchange;
    exchange.stop("done");
    if (stoppedBy === "caller") {
      result.outcome = "client_aborted";
    } else if (stoppedBy) {
      result.outcome = "timeout";
      result.failure = timedOut(
        provider,
        stoppedBy === "first_byte" ? (firstByteTimeoutMs ?? timeoutMs) : timeoutMs,
      );
    } else {
      result.outcome = "provider_error";
      result.failure = failureFrom(error, result);
    }
  }
  clearTimeout(deadline);
  clearTimeout(firstByte);
  if (sink) sink.onLeave = null;
  result.endedAt = performance.now();
  return result;
}

function failureFrom(error: unknown, { attempt, status }: AttemptResult): ProviderFailure {
  const { provider } = attempt.model;
  if (status === null && closedUsedConnection(error))
    return providerFailed(provider, "closed a connection", "idle_connection_closed");
  if (error instanceof ProviderFailure) return error;
  if (error instanceof Untranslatable)
    return providerFailed(provider, `gave an answer that cannot be translated: ${error.message}`);
  return connectionFailed(provider, error);
}
