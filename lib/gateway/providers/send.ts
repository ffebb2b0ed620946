import type { Dispatcher } from "undici";
import { parseObject } from "@/lib/json/values";
import type { Outcome } from "@/lib/requests/schema";
import { providerMessage } from "../formats/errors";
import { Untranslatable } from "../formats/translation";
import { emptyReading, type Reading } from "../formats/wire-format";
import type { Asked } from "../planning/asked";
import type { Attempt } from "../planning/attempt";
import { fallbacksOf, type Plan } from "../planning/plan";
import type { CallerLine } from "./caller-line";
import { Exchange } from "./exchange";
import {
  connectionFailed,
  pickHeaders,
  ProviderFailure,
  providerFailed,
  statusFailure,
  timedOut,
} from "./failures";
import { StreamRelay } from "./relay-stream";

const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const MAX_ERROR_BYTES = 1024 * 1024;
/** How long a provider may keep its connection open after a stream's closing event. */
const LINGER_MS = 1000;
const PASSED_BACK = ["x-request-id", "request-id"];

export interface Sending {
  agent: Dispatcher;
  asked: Asked;
  line: CallerLine;
  /** The caller's headers and query string that a provider of its own format gets. */
  passed: { headers: Record<string, string>; query: string };
  /** The head of a stream that this attempt serves. */
  streamHeaders(attempt: Attempt): Record<string, string>;
}

/** How a call ended. */
export interface Answer {
  attempt: Attempt;
  outcome: Outcome;
  reading: Reading;
  /** Some of a stream has gone to the caller. */
  started: boolean;
  failure: ProviderFailure | null;
  headers: Record<string, string>;
  /** The whole of a buffered reply, or a stream's closing events. */
  body: Buffer | string;
  firstTokenAt: number | null;
}

export interface TimedAnswer extends Answer {
  latencyMs: number | null;
  ttftMs: number | null;
}

function takeBuffered(answer: Answer, asked: Asked, bytes: Buffer): void {
  const { format, translation, model } = answer.attempt;
  const text = bytes.toString();
  const reply = parseObject(text);
  const reading = reply && format.readReply(reply);
  if (!reading)
    throw providerFailed(
      model.provider,
      `gave no answer: ${providerMessage(reply) ?? "its reply is not in the expected format"}`,
    );
  answer.reading = reading;
  answer.body = translation ? translation.reply(text, asked.body, new Date()) : bytes;
}

/** One try at one model. It never throws: whatever happens is an answer to be recorded. */
async function attemptOnce(
  { agent, asked, line, passed, streamHeaders }: Sending,
  attempt: Attempt,
): Promise<Answer> {
  const { model, format, translation } = attempt;
  const { provider, timeoutMs, firstByteTimeoutMs } = model;
  const answer: Answer = {
    attempt,
    outcome: "success",
    reading: emptyReading(),
    started: false,
    failure: null,
    headers: {},
    body: "",
    firstTokenAt: null,
  };
  const exchange = new Exchange<"caller" | "timeout" | "first_byte" | "done">();
  let relay: StreamRelay | null = null;

  // A provider that is held back by a caller who does not read is not the one being slow.
  const deadline = setTimeout(() => exchange.stop(relay?.waitingOnCaller ? "caller" : "timeout"), timeoutMs);
  const firstByte =
    firstByteTimeoutMs === null
      ? undefined
      : setTimeout(() => exchange.stop("first_byte"), firstByteTimeoutMs);
  line.onLeave = () => exchange.stop("caller");

  try {
    const path = translation ? format.path : format.path + passed.query;
    const reply = await exchange.open(agent, provider, {
      method: "POST",
      path,
      headers: translation ? {} : passed.headers,
      body: attempt.body.toString(),
    });
    answer.headers = pickHeaders(reply.headers, PASSED_BACK);
    if (reply.statusCode >= 300)
      throw statusFailure(provider, reply, (await exchange.readWhole(MAX_ERROR_BYTES)).toString());

    if (asked.stream && format.stream) {
      relay = new StreamRelay(asked, attempt, format.stream, answer.reading, {
        onStart() {
          clearTimeout(firstByte);
          answer.started = true;
          line.begin({ ...answer.headers, ...streamHeaders(attempt) });
        },
        onFirstToken: () => (answer.firstTokenAt = performance.now()),
      });
      answer.body = await relay.run(exchange, line);
    } else {
      takeBuffered(answer, asked, await exchange.readWhole(MAX_REPLY_BYTES, () => clearTimeout(firstByte)));
    }
    // Left to end by itself, the connection can be used again.
    if (!exchange.ended) setTimeout(() => exchange.stop("done"), LINGER_MS).unref();
  } catch (error) {
    const { stoppedBy } = exchange;
    exchange.stop("done");
    if (stoppedBy === "caller") {
      answer.outcome = "client_aborted";
    } else if (stoppedBy) {
      answer.outcome = "timeout";
      answer.failure = timedOut(
        provider,
        stoppedBy === "first_byte" ? (firstByteTimeoutMs ?? timeoutMs) : timeoutMs,
      );
    } else {
      answer.outcome = "provider_error";
      answer.failure = failureFrom(error, attempt);
    }
  }
  clearTimeout(deadline);
  clearTimeout(firstByte);
  line.onLeave = null;
  return answer;
}

function failureFrom(error: unknown, { model: { provider } }: Attempt): ProviderFailure {
  if (error instanceof ProviderFailure) return error;
  if (error instanceof Untranslatable)
    return providerFailed(provider, `gave an answer that cannot be translated: ${error.message}`);
  return connectionFailed(provider, error);
}

/** Tries the model and then its fallbacks, for as long as nothing has gone to the caller. */
export async function send(sending: Sending, plan: Plan): Promise<TimedAnswer> {
  const start = performance.now();
  let answer = await attemptOnce(sending, plan.first);
  if (answer.failure) {
    for (const attempt of fallbacksOf(sending.asked, plan)) {
      if (!answer.failure?.triesFallback || answer.started || sending.line.left) break;
      answer = await attemptOnce(sending, attempt);
    }
  }
  const since = (at: number | null) => (at === null ? null : Math.round(at - start));
  const latencyMs = answer.outcome === "client_aborted" ? null : since(performance.now());
  return Object.assign(answer, { latencyMs, ttftMs: since(answer.firstTokenAt) });
}
