import type { ServerResponse } from "node:http";
import type { ReplySink } from "@/lib/gateway/providers/reply-sink";
import type { Reply } from "@/lib/gateway/reply";
import { sumOf } from "@/lib/values/sum-of";
import { readableByPages } from "./cors";

/** How long a caller may leave the end of its reply unread. */
const UNREAD_MS = 60_000;

/** A caller's HTTP connection, as the gateway sees it. */
export class HttpSink implements ReplySink {
  left = false;
  onLeave: (() => void) | null = null;

  constructor(
    private readonly response: ServerResponse,
    private readonly requestId: string,
  ) {
    response.on("close", () => {
      this.left = true;
      this.onLeave?.();
    });
  }

  begin(headers: Record<string, string>): void {
    this.writeHead(200, {
      "x-nr-request-id": this.requestId,
      "content-type": "text/event-stream; charset=utf-8",
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
      ...headers,
    });
  }

  write(text: string): boolean {
    return this.response.write(text);
  }

  whenReady(resume: () => void): void {
    this.response.once("drain", resume);
  }

  finish({ status, headers, body }: Reply): void {
    const { response } = this;
    if (this.left) return;
    // A stream that has no closing event was given up on, and must not look as if it had ended well.
    if (response.headersSent && body === "") return void response.destroy();
    const pieces = typeof body === "string" ? [body] : body.buffers;
    if (!response.headersSent) {
      headers["x-nr-request-id"] = this.requestId;
      headers["content-type"] = "application/json";
      headers["content-length"] = String(sumOf<Buffer | string>(pieces, (piece) => Buffer.byteLength(piece)));
      this.writeHead(status, headers);
    }
    for (const piece of pieces.slice(0, -1)) response.write(piece);
    response.end(pieces.at(-1));
    if (response.socket?.writableLength) response.setTimeout(UNREAD_MS, () => response.destroy());
  }

  private writeHead(status: number, headers: Record<string, string>): void {
    const { response } = this;
    response.writeHead(
      status,
      response.req.headers.origin === undefined ? headers : readableByPages(headers),
    );
  }
}
