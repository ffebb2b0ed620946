import type { Dispatcher } from "undici";
import type { Outcome } from "@/lib/call-rows/schema";
import { providerMessage } from "@/lib/formats/errors";
import { Untranslatable } from "@/lib/formats/translation";
import { emptySummary, type ReplySummary } from "@/lib/formats/wire-format";
import { parseObject } from "@/lib/json/values";
import type { Attempt } from "../planning/attempt";
import type { CallRequest } from "../planning/call-request";
import { fallbacksOf, type Plan } from "../planning/plan";
import { Exchange } from "./exchange";
import {
  connectionFailed,
  pickHeaders,
  providerFailed,
  ProviderFailure,
  statusFailure,
  timedOut,
} from "./failures";
import { StreamRelay } from "./relay-stream";
import type { ReplySink } from "./reply-sink";

const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const MAX_ERROR_BYTES = 1024 * 1024;
/** How long a provider may keep its connection open after a stream's closing event. */
const LINGER_MS = 1000;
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
  body: Buffer | string;
  /** These three are by `performance.now()`. */
  startedAt: number;
  firstTokenAt: number | null;
  endedAt: number;
}

export interface Execution {
  /** In order. There is always at least one. */
  attempts: AttemptResult[];
  /** The attempt whose answer or failure stands. */
  last: AttemptResult;
}

/** Someone who waits for the reply. */
export interface Recipient {
  sink: ReplySink;
  /** The head of a stream that this attempt serves. */
  streamHeaders(attempt: Attempt): Record<string, string>;
}

function takeBuffered(result: AttemptResult, request: CallRequest, bytes: Buffer): void {
  const { format, translation, model } = result.attempt;
  const text = bytes.toString();
  const reply = parseObject(text);
  const summary = reply && format.readReply(reply);
  if (!summary)
    throw providerFailed(
      model.provider,
      `gave no answer: ${providerMessage(reply) ?? "its reply is not in the expected format"}`,
    );
  result.summary = summary;
  result.body = translation ? translation.reply(text, request.body, request.at) : bytes;
}

/** One try at one model. It never throws: whatever happens is a result to be recorded. */
async function attemptOnce(
  agent: Dispatcher,
  request: CallRequest,
  attempt: Attempt,
  recipient: Recipient | null,
): Promise<AttemptResult> {
  const sink = recipient?.sink ?? null;
  const { model, format, translation } = attempt;
  const { provider, timeoutMs, firstByteTimeoutMs } = model;
  const result: AttemptResult = {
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
  };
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
    const path = translation ? format.path : format.path + request.forwarded.query;
    const reply = await exchange.open(agent, provider, {
      method: "POST",
      path,
      headers: translation ? {} : request.forwarded.headers,
      body: attempt.body.toString(),
    });
    result.status = reply.statusCode;
    result.headers = pickHeaders(reply.headers, PASSED_BACK);
    if (reply.statusCode >= 300)
      throw statusFailure(provider, reply, (await exchange.readWhole(MAX_ERROR_BYTES)).toString());

    if (request.stream && format.stream) {
      relay = new StreamRelay(request, attempt, format.stream, result.summary, {
        onStart() {
          clearTimeout(firstByte);
          result.started = true;
          recipient?.sink.begin({ ...result.headers, ...recipient.streamHeaders(attempt) });
        },
        onFirstToken: () => (result.firstTokenAt = performance.now()),
      });
      result.body = await relay.run(exchange, sink);
    } else {
      takeBuffered(result, request, await exchange.readWhole(MAX_REPLY_BYTES, () => clearTimeout(firstByte)));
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
      result.failure = failureFrom(error, attempt);
    }
  }
  clearTimeout(deadline);
  clearTimeout(firstByte);
  if (sink) sink.onLeave = null;
  result.endedAt = performance.now();
  return result;
}

function failureFrom(error: unknown, { model: { provider } }: Attempt): ProviderFailure {
  if (error instanceof ProviderFailure) return error;
  if (error instanceof Untranslatable)
    return providerFailed(provider, `gave an answer that cannot be translated: ${error.message}`);
  return connectionFailed(provider, error);
}

/**
 * Tries the model and then its fallbacks, for as long as nothing has gone out. It never throws. With
 * no recipient, a stream is read to its end and measured all the same.
 */
export async function execute(
  agent: Dispatcher,
  plan: Plan,
  recipient: Recipient | null,
): Promise<Execution> {
  let last = await attemptOnce(agent, plan.request, plan.first, recipient);
  const attempts = [last];
  const mayFallBack = () => last.failure?.triesFallback && !last.started && !recipient?.sink.left;
  if (!mayFallBack()) return { attempts, last };
  for (const attempt of fallbacksOf(plan)) {
    last = await attemptOnce(agent, plan.request, attempt, recipient);
    attempts.push(last);
    if (!mayFallBack()) break;
  }
  return { attempts, last };
}
