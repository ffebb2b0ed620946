import { StringDecoder } from "node:string_decoder";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { isMarkedAsError, readProviderError } from "@/lib/formats/errors";
import { type Retouch, retouched, type StreamEvent, type StreamTranslator } from "@/lib/formats/translation";
import type { EventKind, ReplySummary, StreamFormat } from "@/lib/formats/wire-format";
import { type JsonObject, parseJson, parseObject } from "@/lib/json/values";
import type { Attempt } from "../planning/attempt";
import type { CallRequest } from "../planning/call-request";
import { type Exchange, ReplyTooLarge } from "./exchange";
import { embeddedFailure, providerFailed } from "./failures";
import type { ReplySink } from "./reply-sink";

const MAX_STREAM_BYTES = 128 * 1024 * 1024;
const MAX_EVENT_LENGTH = 32 * 1024 * 1024;
const MAX_HELD_LENGTH = 1024 * 1024;
const DONE: StreamEvent = { data: "[DONE]" };
const COMMENT = ":\n\n";

const formatEvent = ({ event, data }: StreamEvent): string =>
  `${event ? `event: ${event}\n` : ""}data: ${data.includes("\n") ? data.replaceAll("\n", "\ndata: ") : data}\n\n`;

export const formatEvents = (events: StreamEvent[]): string =>
  events.reduce((text, event) => text + formatEvent(event), "");

const isError = (text: string) => readProviderError(parseJson(text)).message !== null;

interface Hooks {
  /** The longest that opening events are held back. */
  holdMs: number;
  onFirstEvent(): void;
  /** The caller's stream must begin. */
  onStart(): void;
  onFirstToken(): void;
}

/**
 * Passes one provider stream on as it arrives, all but its closing event, and reads it on the way.
 * Its opening events wait for the first content, so that an early error can still get a fallback or its own status.
 */
export class StreamRelay {
  started = false;
  /** The provider is being held back because the caller is not reading. */
  waitingOnCaller = false;

  private readonly read: ReturnType<StreamFormat["reader"]>;
  private readonly translator: StreamTranslator | null;
  private readonly retouch: Retouch | null;
  private outgoing = "";
  private hasEvents = false;
  private holdTimer: NodeJS.Timeout | undefined;
  private closing: StreamEvent | null = null;

  constructor(
    private readonly request: CallRequest,
    private readonly attempt: Attempt,
    private readonly format: StreamFormat,
    private readonly summary: ReplySummary,
    private readonly hooks: Hooks,
  ) {
    this.read = format.reader(summary);
    this.translator = attempt.translation?.stream(summary) ?? null;
    this.retouch = attempt.retouch?.() ?? null;
  }

  /** Resolves with the closing events, which go out only once the result is committed. */
  run(exchange: Exchange, sink: ReplySink | null): Promise<string> {
    const decoder = new StringDecoder("utf8");
    const parser = createParser({
      maxBufferSize: MAX_EVENT_LENGTH,
      onEvent: (event) => this.take(event),
      onComment: () => this.keepAlive(),
      onError(error) {
        if (error.type === "max-buffer-size-exceeded") throw new ReplyTooLarge();
      },
    });
    let size = 0;
    /** All that came, while none of it was an event. Some hosts answer a stream with a plain JSON error. */
    let plainBody = "";

    return new Promise<StreamEvent>((resolve, reject) => {
      const onChunk = (chunk: Buffer) => {
        if (this.closing) return;
        size += chunk.length;
        if (size > MAX_STREAM_BYTES) throw new ReplyTooLarge();
        const text = decoder.write(chunk);
        parser.feed(text);
        if (!this.hasEvents && size < MAX_HELD_LENGTH) plainBody += text;
        this.flush(exchange, sink);
        if (this.closing) resolve(this.closing);
        else if (this.hasEvents && !this.started)
          this.holdTimer ??= setTimeout(() => this.stopHolding(exchange, sink), this.hooks.holdMs);
      };
      const onEnd = () => {
        if (this.closing) return;
        // Some servers leave out the last blank line, or the [DONE] after a finish reason.
        parser.feed("\n\n");
        if (this.closing || (this.format.completionStyle && this.summary.finishReason))
          return resolve(this.closing ?? DONE);
        const { provider } = this.attempt.model;
        if (!this.hasEvents && isError(plainBody)) throw embeddedFailure(provider, "bad_reply", plainBody);
        throw providerFailed(provider, "ended its stream before the answer was complete", "stream_failed");
      };
      exchange.read(onChunk).then(onEnd).catch(reject);
    })
      .finally(() => {
        clearTimeout(this.holdTimer);
        this.flush(exchange, sink);
      })
      .then((closing) => formatEvents(this.translator?.end() ?? [closing]));
  }

  private take(event: EventSourceMessage): void {
    if (this.closing || event.data === "") return;
    // The first events tell the reply's id and model, so they are always parsed.
    const skimmed = this.summary.outputLength > 0 && event.event !== "error" && this.format.skim(event.data);
    if (skimmed) return this.pass(event, skimmed, this.read(skimmed));

    const { provider } = this.attempt.model;
    // Vertex AI sends its comments as data.
    if (event.data.startsWith(":")) return this.keepAlive();
    if (event.data.trim() === DONE.data) {
      if (!this.hasEvents) throw providerFailed(provider, "sent an empty stream");
      if (!this.format.completionStyle) return;
      this.closing = DONE;
      return this.start();
    }
    const data = parseObject(event.data);
    if (!data) {
      throw isError(event.data)
        ? embeddedFailure(provider, "stream_failed", event.data)
        : providerFailed(provider, "sent an event that is not JSON");
    }

    const hadOutput = this.summary.outputLength > 0;
    const kind: EventKind = event.event === "error" || isMarkedAsError(data) ? "error" : this.read(data);
    if (kind === "error") throw embeddedFailure(provider, "stream_failed", event.data);
    if (!this.hasEvents) this.hooks.onFirstEvent();
    this.hasEvents = true;
    if (!hadOutput && this.summary.outputLength > 0) this.hooks.onFirstToken();

    if (this.retouch) event.data = retouched(this.retouch, data, event.data) ?? event.data;
    this.pass(event, data, kind);
  }

  private pass(event: StreamEvent, data: JsonObject, kind: EventKind): void {
    if (kind === "closing") this.closing = event;
    if (this.translator) this.outgoing += formatEvents(this.translator.push(data));
    else if (kind === "ordinary" || (kind === "usage" && this.request.wantsUsageChunk))
      this.outgoing += formatEvent(event);

    const { outputLength, answered, finishReason } = this.summary;
    if (
      outputLength > 0 ||
      answered ||
      finishReason ||
      this.closing ||
      this.outgoing.length > MAX_HELD_LENGTH
    )
      this.start();
  }

  private keepAlive(): void {
    if (this.started) this.outgoing += COMMENT;
  }

  private start(): void {
    if (this.started) return;
    this.started = true;
    clearTimeout(this.holdTimer);
    this.hooks.onStart();
  }

  /** A model that thinks in silence must not leave the caller without headers, which go out with the first write. */
  private stopHolding(exchange: Exchange, sink: ReplySink | null): void {
    this.start();
    this.outgoing ||= COMMENT;
    this.flush(exchange, sink);
  }

  private flush(exchange: Exchange, sink: ReplySink | null): void {
    if (!this.started) return;
    const text = this.outgoing;
    this.outgoing = "";
    if (text === "" || !sink || sink.write(text) || this.closing || this.waitingOnCaller) return;
    this.waitingOnCaller = true;
    exchange.pause();
    sink.whenReady(() => {
      this.waitingOnCaller = false;
      exchange.resume();
    });
  }
}
