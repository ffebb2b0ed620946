import { StringDecoder } from "node:string_decoder";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { objectOf, parseObject } from "@/lib/json/values";
import { providerMessage } from "../formats/errors";
import type { StreamEvent, StreamTranslator } from "../formats/translation";
import type { EventKind, Reading, StreamFormat } from "../formats/wire-format";
import type { Asked } from "../planning/asked";
import type { Attempt } from "../planning/attempt";
import type { CallerLine } from "./caller-line";
import { type Exchange, ReplyTooLarge } from "./exchange";
import { providerFailed } from "./failures";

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
    private readonly asked: Asked,
    private readonly attempt: Attempt,
    private readonly format: StreamFormat,
    private readonly reading: Reading,
    private readonly hooks: Hooks,
  ) {
    this.read = format.reader(reading);
    this.translator = attempt.translation?.stream(asked.body, new Date()) ?? null;
  }

  /** Resolves with the closing events, which go out only once the result is committed. */
  run(exchange: Exchange, line: CallerLine): Promise<string> {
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
        this.flush(exchange, line);
        if (this.closing) resolve(this.closing);
      };
      const onEnd = () => {
        if (this.closing) return;
        // Some servers leave out the last blank line, or the [DONE] after a finish reason.
        parser.feed("\n\n");
        if (this.closing || (this.format.completionStyle && this.reading.finishReason))
          return resolve(this.closing ?? DONE);
        throw providerFailed(this.attempt.model.provider, "ended its stream before the answer was complete");
      };
      exchange.read(onChunk).then(onEnd).catch(reject);
    })
      .finally(() => this.flush(exchange, line))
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

    const hadOutput = this.reading.outputLength > 0;
    const kind: EventKind = event.event === "error" ? "error" : this.read(data);
    if (kind === "error")
      throw providerFailed(provider, `failed in its stream: ${providerMessage(data) ?? "no reason given"}`);
    if (!this.started) this.hooks.onStart();
    this.started = true;
    if (!hadOutput && this.reading.outputLength > 0) this.hooks.onFirstToken();

    if (kind === "closing") this.closing = event;
    else if (this.translator) this.outgoing += formatEvents(this.translator.push(data));
    else if (kind !== "usage" || objectOf(this.asked.body.stream_options).include_usage === true)
      this.outgoing += formatEvent(event);
  }

  private flush(exchange: Exchange, line: CallerLine): void {
    const text = this.outgoing;
    this.outgoing = "";
    if (text === "" || line.write(text) || this.closing || this.waitingOnCaller) return;
    this.waitingOnCaller = true;
    exchange.pause();
    line.whenReady(() => {
      this.waitingOnCaller = false;
      exchange.resume();
    });
  }
}
