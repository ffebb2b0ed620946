import type { IncomingMessage, ServerResponse } from "node:http";
import { unescape } from "node:querystring";
import { requestIdAt } from "@/lib/call-rows/ids";
import type { Sql } from "@/lib/db/sql";
import { recordFeedback } from "@/lib/feedback/record";
import { FORMATS } from "@/lib/formats";
import { modelList, oneModel } from "@/lib/gateway/callers/model-list";
import type { Gateway } from "@/lib/gateway/gateway";
import { readRequest } from "@/lib/gateway/planning/call-request";
import { pickHeaders } from "@/lib/gateway/providers/failures";
import { errorReply, jsonReply, type Reply } from "@/lib/gateway/reply";
import { GatewayError } from "@/lib/http/gateway-error";
import { KEY_PREFIX } from "@/lib/keys/schema";
import { hashToken } from "@/lib/secrets/tokens";
import type { Clock } from "@/lib/system/clock";
import { HttpSink } from "./http-sink";
import { apiKeyOf, assignmentKeyOf, readBody } from "./read-request";
import type { Target } from "./target";

const FORWARDED_HEADERS = ["anthropic-version", "anthropic-beta", "openai-beta"];

export interface ProxyParts {
  gateway: Gateway;
  /** For feedback, which must not use up the connections that calls wait on. */
  sql: Sql;
  clock: Clock;
}

function requireMethod(request: IncomingMessage, method: string): void {
  if (request.method === method) return;
  throw new GatewayError("method_not_allowed", `This endpoint takes ${method}`, {
    headers: { allow: method },
  });
}

async function route(
  { gateway, sql }: ProxyParts,
  request: IncomingMessage,
  { path, query }: Target,
  { id, at, sink }: { id: string; at: Date; sink: HttpSink },
): Promise<Reply> {
  const { headers } = request;
  const caller = await gateway.authenticate(hashToken(apiKeyOf(headers, KEY_PREFIX)));

  const format = FORMATS.get(path);
  if (format) {
    requireMethod(request, "POST");
    const forwarded = { headers: pickHeaders(headers, FORWARDED_HEADERS), query };
    const envelope = { id, at, assignmentKey: assignmentKeyOf(headers), forwarded };
    return await gateway.call(caller, readRequest(envelope, format, await readBody(request)), sink);
  }
  if (path === "/feedback") {
    requireMethod(request, "POST");
    return jsonReply(await recordFeedback(sql, caller, await readBody(request), at));
  }
  if (path === "/models" || path.startsWith("/models/")) {
    requireMethod(request, "GET");
    const name = unescape(path.slice("/models/".length));
    return jsonReply(name ? oneModel(caller.config, name) : modelList(caller.config));
  }
  throw new GatewayError("not_found", `The gateway has no endpoint /v1${path.slice(0, 200)}`);
}

/** Serves one request under /v1, and gives the status of its reply. Never rejects. */
export async function handleProxy(
  parts: ProxyParts,
  request: IncomingMessage,
  response: ServerResponse,
  target: Target,
): Promise<number> {
  const at = parts.clock.now();
  const id = requestIdAt(at);
  const sink = new HttpSink(response, id);
  try {
    const reply = await route(parts, request, target, { id, at, sink });
    sink.finish(reply);
    return reply.status;
  } catch (error) {
    const dialect =
      FORMATS.get(target.path)?.dialect ?? (request.headers["anthropic-version"] ? "anthropic" : "openai");
    const reply = errorReply(error, dialect, id);
    sink.finish(response.headersSent ? { ...reply, body: "" } : reply);
    return reply.status;
  }
}
