import { StringDecoder } from "node:string_decoder";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { providerMessage } from "@/lib/formats/errors";
import type { StreamEvent, StreamTranslator } from "@/lib/formats/translation";
import type { EventKind, ReplySummary, StreamFormat } from "@/lib/formats/wire-format";
import { objectOf, parseObject } from "@/lib/json/values";
import type { Attempt } from "../planning/attempt";
import type { CallRequest } from "../planning/call-request";
import { type Exchange, ReplyTooLarge } from "./exchange";
import { providerFailed } from "./failures";
import type { ReplySink } from "./reply-sink";

const MAX_STREAM_BYTES = 128 * 1024 * 1024;
const MAX_EVENT_LENGTH = 32 * 1024 * 1024;
const DONE: StreamEvent = { data: "[DONE]" };

export const formatEvent = ({ event, data }: StreamEvent): string =>
  `${event ? `event: ${event}\n` : ""}data: ${data.includes("\n") ? data.replaceAll("\n", "\ndata: ") : data}\n\n`;

const formatEvents = (events: StreamEvent[]) => events.map(formatEvent).join("");

interface Hooks {
  /** The provider's first event has come, and the caller's stream must begin. */
  onStart(): void;
  onFirstToken(): void;
}

/** Passes one provider stream on as it arrives, all but its closing event, and reads it on the way. */
export class StreamRelay {
  started = false;
  /** The provider is being held back because the caller is not reading. */
  waitingOnCaller = false;

  private readonly read: ReturnType<StreamFormat["reader"]>;
  private readonly translator: StreamTranslator | null;
  private outgoing = "";
  private closing: StreamEvent | null = null;

  constructor(
    private readonly request: CallRequest,
    private readonly attempt: Attempt,
    private readonly format: StreamFormat,
    private readonly summary: ReplySummary,
    private readonly hooks: Hooks,
  ) {
    this.read = format.reader(summary);
    this.translator = attempt.translation?.stream(request.settings, request.at) ?? null;
  }

  /** Resolves with the closing events, which go out only once the result is committed. */
  run(exchange: Exchange, sink: ReplySink | null): Promise<string> {
    const decoder = new StringDecoder("utf8");
    const parser = createParser({
      maxBufferSize: MAX_EVENT_LENGTH,
      onEvent: (event) => this.take(event),
      onComment: () => void (this.started && (this.outgoing += ":\n\n")),
      onError(error) {
        if (error.type === "max-buffer-size-exceeded") throw new ReplyTooLarge();
      },
    });
    let size = 0;

    return new Promise<StreamEvent>((resolve, reject) => {
      const onChunk = (chunk: Buffer) => {
        if (this.closing) return;
        size += chunk.length;
        if (size > MAX_STREAM_BYTES) throw new ReplyTooLarge();
        parser.feed(decoder.write(chunk));
        this.flush(exchange, sink);
        if (this.closing) resolve(this.closing);
      };
      const onEnd = () => {
        if (this.closing) return;
        // Some servers leave out the last blank line, or the [DONE] after a finish reason.
        parser.feed("\n\n");
        if (this.closing || (this.format.completionStyle && this.summary.finishReason))
          return resolve(this.closing ?? DONE);
        throw providerFailed(
          this.attempt.model.provider,
          "ended its stream before the answer was complete",
          "stream_failed",
        );
      };
      exchange.read(onChunk).then(onEnd).catch(reject);
    })
      .finally(() => this.flush(exchange, sink))
      .then((closing) => formatEvents(this.translator?.end() ?? [closing]));
  }

  private take(event: EventSourceMessage): void {
    if (this.closing || event.data === "") return;
    const { provider } = this.attempt.model;
    if (event.data.trim() === DONE.data) {
      if (!this.started) throw providerFailed(provider, "sent an empty stream");
      if (this.format.completionStyle) this.closing = DONE;
      return;
    }
    const data = parseObject(event.data);
    if (!data) throw providerFailed(provider, "sent an event that is not JSON");

    const hadOutput = this.summary.outputLength > 0;
    const kind: EventKind = event.event === "error" ? "error" : this.read(data);
    if (kind === "error")
      throw providerFailed(
        provider,
        `failed in its stream: ${providerMessage(data) ?? "no reason given"}`,
        "stream_failed",
      );
    if (!this.started) this.hooks.onStart();
    this.started = true;
    if (!hadOutput && this.summary.outputLength > 0) this.hooks.onFirstToken();

    if (kind === "closing") this.closing = event;
    else if (this.translator) this.outgoing += formatEvents(this.translator.push(data));
    else if (kind !== "usage" || objectOf(this.request.settings.stream_options).include_usage === true)
      this.outgoing += formatEvent(event);
  }

  private flush(exchange: Exchange, sink: ReplySink | null): void {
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
