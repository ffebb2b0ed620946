import { EventEmitter } from "node:events";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import type { Dispatcher } from "undici";
import { simulate } from "@/lib/simulated/simulate";
import type { ProviderRoute } from "../config";

const ANTHROPIC_VERSION = "2023-06-01";

/** We ask for no compression, and some servers compress all the same. */
const DECODERS: Record<string, (() => Transform) | undefined> = {
  gzip: createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

export interface ProviderRequest {
  method: "GET" | "POST";
  /** After the provider's base address, with any query. */
  path: string;
  headers: Record<string, string>;
  body: string | null;
}

export interface ProviderReply {
  statusCode: number;
  headers: Record<string, string | string[] | undefined>;
  body: Readable;
}

export class ReplyTooLarge extends Error {}

function headersFor({ kind, apiKey }: ProviderRoute, passed: Record<string, string>): Record<string, string> {
  const headers: Record<string, string> = {
    "content-type": "application/json",
    "user-agent": "splitlane",
    ...passed,
  };
  if (kind === "anthropic") headers["anthropic-version"] ??= ANTHROPIC_VERSION;
  if (apiKey && kind === "anthropic") headers["x-api-key"] = apiKey;
  else if (apiKey) headers.authorization = `Bearer ${apiKey}`;
  return headers;
}

/**
 * One HTTP call to a provider, which can be stopped at any point. It is its own abort signal:
 * undici takes an event emitter as one, and that costs much less than an AbortController.
 */
export class Exchange<Reason extends string> extends EventEmitter {
  stoppedBy: Reason | null = null;
  private rejectOpening: ((error: Error) => void) | null = null;
  private body: Readable | null = null;

  get aborted(): boolean {
    return this.stoppedBy !== null;
  }

  stop(reason: Reason): void {
    if (this.stoppedBy) return;
    this.stoppedBy = reason;
    const error = new Error(`Stopped: ${reason}`);
    // undici notices an abort only once it has a connection, which may be long in coming.
    this.rejectOpening?.(error);
    this.body?.destroy(error);
    this.emit("abort");
  }

  async open(agent: Dispatcher, provider: ProviderRoute, request: ProviderRequest): Promise<ProviderReply> {
    const { method, path, headers, body } = request;
    const opening: Promise<ProviderReply> =
      provider.kind === "simulated"
        ? simulate(request)
        : agent.request({
            origin: provider.origin,
            path: provider.basePath + path,
            method,
            headers: headersFor(provider, headers),
            body,
            signal: this,
          });
    const reply = await new Promise<ProviderReply>((resolve, reject) => {
      this.rejectOpening = reject;
      opening.then(resolve, reject);
    });
    const decoder = DECODERS[String(reply.headers["content-encoding"]).toLowerCase()];
    // Whoever reads the body hears of its errors. Until someone does, they must not end the process.
    this.body = (decoder ? pipeline(reply.body, decoder(), () => {}) : reply.body).on("error", () => {});
    return { statusCode: reply.statusCode, headers: reply.headers, body: this.body };
  }
}

export function readWhole(body: Readable, maxBytes: number, onChunk?: () => void): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (body.destroyed) return reject(body.errored);
    const chunks: Buffer[] = [];
    let size = 0;
    body.on("data", (chunk: Buffer) => {
      onChunk?.();
      size += chunk.length;
      if (size > maxBytes) body.destroy(new ReplyTooLarge());
      else chunks.push(chunk);
    });
    body.on("end", () => resolve(Buffer.concat(chunks, size))).on("error", reject);
  });
}
