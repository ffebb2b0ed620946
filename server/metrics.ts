import type { IncomingMessage, ServerResponse } from "node:http";
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { CallEnded } from "@/lib/gateway/call";
import { sameToken } from "@/lib/secrets/tokens";
import { toDollars } from "@/lib/values/money";
import { sendJson } from "./http-server";

const SECONDS = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600];

export type Metrics = ReturnType<typeof createMetrics>;

/** This process's own figures. No label holds anything that a caller chose, so their number is bounded. */
export function createMetrics(token: string, openRequests: () => number) {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const counter = (name: string, help: string, labelNames: string[]) =>
    new Counter({ name: `splitlane_${name}_total`, help, labelNames, registers });
  const replies = counter("replies", "Replies under /v1, refusals included", ["status"]);
  const calls = counter("calls", "Calls that reached a provider", ["model", "outcome"]);
  const tokens = counter("tokens", "Tokens that providers reported", ["model", "direction"]);
  const cost = counter("cost_dollars", "The cost of priced calls", ["model"]);
  const latency = new Histogram({
    name: "splitlane_latency_seconds",
    help: "From the first provider attempt to the last byte",
    labelNames: ["model"],
    buckets: SECONDS,
    registers,
  });
  const open = new Gauge({
    name: "splitlane_open_requests",
    help: "HTTP requests under way, this one included",
    registers,
  });

  return {
    countReply: (status: number) => replies.inc({ status }),

    countCall: ({ row }: CallEnded): void => {
      const model = row.served_model;
      calls.inc({ model, outcome: row.outcome });
      if (row.input_tokens !== null) tokens.inc({ model, direction: "input" }, row.input_tokens);
      if (row.output_tokens !== null) tokens.inc({ model, direction: "output" }, row.output_tokens);
      if (row.cost_nanos !== null) cost.inc({ model }, toDollars(row.cost_nanos));
      if (row.latency_ms !== null) latency.observe({ model }, row.latency_ms / 1000);
    },

    async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
      if (!sameToken(request.headers.authorization?.replace(/^bearer\s+/i, "") ?? "", token)) {
        return sendJson(response, 401, { error: "Send SPLITLANE_METRICS_TOKEN as a bearer token" });
      }
      open.set(openRequests());
      response.writeHead(200, { "content-type": registry.contentType }).end(await registry.metrics());
    },
  };
}
