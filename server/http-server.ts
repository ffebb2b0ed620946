import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { codeOf } from "@/lib/system/error-code";
import { log } from "@/lib/system/log";
import { reasonOf, StartupError } from "./startup-error";

/** Longer than load balancers keep an idle connection, so that they never reuse one that we have just closed. */
const KEEP_ALIVE_MS = 620_000;

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<unknown>;

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  response
    .writeHead(status, { "content-type": "application/json", "cache-control": "no-store" })
    .end(JSON.stringify(value));
}

/** An HTTP server that takes its port at once, holds requests until it has a handler, and can drain. */
export class HttpServer {
  readonly server: Server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    (request, response) => void this.take(request, response),
  );
  private handler: Handler | null = null;
  private readonly held: [IncomingMessage, ServerResponse][] = [];
  underWay = 0;
  private draining = false;

  /** Gives the port, which the system chooses if it is 0. */
  async listen(port: number, host: string): Promise<number> {
    try {
      await once(this.server.listen({ port, host, backlog: 4096 }), "listening");
    } catch (error) {
      const reason =
        codeOf(error) === "EADDRINUSE" ? "it is already in use. Set PORT to another" : reasonOf(error);
      throw new StartupError(`Cannot listen on ${host} port ${port}: ${reason}`);
    }
    return (this.server.address() as AddressInfo).port;
  }

  serve(handler: Handler): void {
    this.handler = handler;
    for (const [request, response] of this.held.splice(0)) void this.take(request, response);
  }

  /** Takes no new connection, and waits for what is under way. After `ms`, callers are cut off. */
  async drain(ms: number): Promise<void> {
    this.draining = true;
    let closed = false;
    this.server.close(() => (closed = true));
    const deadline = Date.now() + ms;
    // A call whose caller has left still has its row to commit, so closed connections are not enough.
    while (!closed || this.underWay > 0) {
      if (Date.now() < deadline) this.server.closeIdleConnections();
      else this.server.closeAllConnections();
      if (Date.now() > deadline + 5000) return;
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }

  private async take(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!this.handler) return void this.held.push([request, response]);
    if (this.draining) response.setHeader("connection", "close");
    this.underWay++;
    try {
      await this.handler(request, response);
    } catch (err) {
      log.error({ err }, "A request failed");
      response.destroy();
    }
    this.underWay--;
  }
}
