import type { Readable, Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import type { Dispatcher } from "undici";
import type { ProviderRoute } from "../callers/provider-route";
import { joined, Pieces } from "./pieces";
import { addressed, type ProviderRequest, type ReplyHead } from "./provider-request";
import { simulate } from "./simulate";

/** We ask for no compression, and some servers compress all the same. */
const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

const BYTE_ORDER_MARK = Buffer.from("\ufeff");

export class ReplyTooLarge extends Error {}

/**
 * One HTTP call to a provider, which can be stopped at any point. It takes undici's callbacks itself,
 * since a stream and an abort signal for each call would cost more than the rest of the exchange.
 */
export class Exchange<Reason extends string = string> implements Dispatcher.DispatchHandler {
  stoppedBy: Reason | null = null;
  ended = false;
  private failure: Error | null = null;
  private controller: Dispatcher.DispatchController | null = null;
  private decoder: Transform | null = null;
  /** Where the body comes from, unless that is straight from the connection. */
  private source: Readable | null = null;
  /** What the reader has not been given yet. */
  private readonly unread: Buffer[] = [];
  /** How many bytes of a byte-order mark the body has begun with. Null once anything else has come. */
  private markBytes: number | null = 0;
  private onHead: ((head: ReplyHead) => void) | null = null;
  private onChunk: ((chunk: Buffer) => void) | null = null;
  private onEnd: (() => void) | null = null;
  private onFailure: ((error: Error) => void) | null = null;

  open(agent: Dispatcher, provider: ProviderRoute, request: ProviderRequest): Promise<ReplyHead> {
    return new Promise((resolve, reject) => {
      this.onHead = resolve;
      this.onFailure = reject;
      if (provider.kind !== "simulated") return void agent.dispatch(addressed(provider, request), this);
      simulate(request).then(({ body, ...head }) => {
        this.readFrom(body);
        resolve(head);
      }, reject);
    });
  }

  /**
   * Gives `onChunk` all that has arrived together as one chunk, and resolves at the body's end.
   * Whatever `onChunk` throws ends the exchange.
   */
  read(onChunk: (chunk: Buffer) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.unread.length > 0) onChunk(joined(this.unread.splice(0)));
      if (this.failure) return reject(this.failure);
      if (this.ended) return resolve();
      this.onEnd = resolve;
      this.onFailure = reject;
      this.onChunk = onChunk;
    });
  }

  async readWhole(maxBytes: number, onChunk?: () => void): Promise<Pieces> {
    const chunks: Buffer[] = [];
    let size = 0;
    await this.read((chunk) => {
      onChunk?.();
      size += chunk.length;
      if (size > maxBytes) throw new ReplyTooLarge();
      chunks.push(chunk);
    });
    return new Pieces(chunks);
  }

  pause(): void {
    (this.source ?? this.controller)?.pause();
  }

  resume(): void {
    (this.source ?? this.controller)?.resume();
  }

  stop(reason: Reason): void {
    this.stoppedBy ??= reason;
    this.fail(new Error(`Stopped: ${reason}`));
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    // It was stopped while the connection was still being made.
    if (this.failure) controller.abort(this.failure);
  }

  onResponseStart(
    controller: Dispatcher.DispatchController,
    statusCode: number,
    headers: ReplyHead["headers"],
  ): void {
    if (statusCode < 200) return;
    this.decoder = DECODERS.get(String(headers["content-encoding"]).toLowerCase())?.() ?? null;
    if (this.decoder) this.readFrom(this.decoder.on("drain", () => controller.resume()));
    this.onHead?.({ statusCode, headers });
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (!this.decoder) this.take(chunk);
    else if (!this.decoder.write(chunk)) controller.pause();
  }

  onResponseEnd(): void {
    this.controller = null;
    if (this.decoder) this.decoder.end();
    else this.end();
  }

  onResponseError(_controller: unknown, error: Error): void {
    this.controller = null;
    this.fail(error);
  }

  private readFrom(source: Readable): void {
    this.source = source
      .on("data", (chunk: Buffer) => this.take(chunk))
      .on("end", () => this.end())
      .on("error", (error) => this.fail(error));
  }

  private take(chunk: Buffer): void {
    if (this.failure) return;
    if (this.unread.push(this.withoutMark(chunk)) === 1 && this.onChunk)
      queueMicrotask(() => this.handOver());
  }

  /** Some servers begin a body with a byte-order mark, which would spoil its JSON or its first event. */
  private withoutMark(chunk: Buffer): Buffer {
    if (this.markBytes === null) return chunk;
    let at = 0;
    while (at < chunk.length && chunk[at] === BYTE_ORDER_MARK[this.markBytes + at]) at++;
    this.markBytes = at === chunk.length ? this.markBytes + at : null;
    return at === 0 ? chunk : chunk.subarray(at);
  }

  private handOver(): void {
    if (!this.onChunk || this.unread.length === 0) return;
    try {
      this.onChunk(joined(this.unread.splice(0)));
    } catch (error) {
      this.fail(error as Error);
    }
  }

  private end(): void {
    this.handOver();
    this.ended = true;
    this.onEnd?.();
  }

  private fail(error: Error): void {
    // What came before the failure still counts.
    this.handOver();
    if (this.failure) return;
    this.failure = error;
    this.onFailure?.(error);
    this.source?.destroy();
    this.controller?.abort(error);
  }
}
