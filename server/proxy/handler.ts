import type { IncomingMessage, ServerResponse } from "node:http";
import { unescape } from "node:querystring";
import { FORMATS } from "@/lib/gateway/formats";
import type { Gateway } from "@/lib/gateway/gateway";
import { GatewayError } from "@/lib/gateway/gateway-error";
import { modelList, oneModel } from "@/lib/gateway/model-list";
import { pickHeaders } from "@/lib/gateway/providers/failures";
import type { Entry } from "@/lib/gateway/recording/entry";
import { errorReply, jsonReply, type Reply } from "@/lib/gateway/reply";
import { KEY_PREFIX } from "@/lib/keys/schema";
import { requestIdAt } from "@/lib/requests/ids";
import { hashToken } from "@/lib/secrets/tokens";
import { HttpLine } from "./http-line";
import { apiKeyOf, assignmentKeyOf, readBody } from "./read-request";
import type { Target } from "./target";

const PASSED_ON = ["anthropic-version", "anthropic-beta", "openai-beta"];

export interface Handled {
  reply: Reply;
  /** Null for a request that reached no provider. */
  row: Entry["row"] | null;
}

function requireMethod(request: IncomingMessage, method: string): void {
  if (request.method === method) return;
  throw new GatewayError("method_not_allowed", `This endpoint takes ${method}`, {
    headers: { allow: method },
  });
}

async function route(
  gateway: Gateway,
  request: IncomingMessage,
  { path, query }: Target,
  call: { id: string; at: Date; line: HttpLine },
): Promise<Handled> {
  const { headers } = request;
  const caller = await gateway.authenticate(hashToken(apiKeyOf(headers, KEY_PREFIX)));

  const format = FORMATS.get(path);
  if (format) {
    requireMethod(request, "POST");
    const text = await readBody(request);
    const passed = { headers: pickHeaders(headers, PASSED_ON), query };
    return await gateway.call({
      id: call.id,
      at: call.at,
      line: call.line,
      caller,
      format,
      text,
      passed,
      assignmentKey: assignmentKeyOf(headers),
    });
  }
  if (path === "/feedback") {
    requireMethod(request, "POST");
    return { reply: jsonReply(await gateway.feedback(caller, await readBody(request))), row: null };
  }
  if (path === "/models" || path.startsWith("/models/")) {
    requireMethod(request, "GET");
    const name = unescape(path.slice("/models/".length));
    return { reply: jsonReply(name ? oneModel(caller.config, name) : modelList(caller.config)), row: null };
  }
  throw new GatewayError("not_found", `The gateway has no endpoint /v1${path.slice(0, 200)}`);
}

/** Serves one request under /v1. Never rejects. */
export async function handleProxy(
  gateway: Gateway,
  request: IncomingMessage,
  response: ServerResponse,
  target: Target,
): Promise<Handled> {
  const at = new Date();
  const id = requestIdAt(at);
  const line = new HttpLine(response, id);
  try {
    const handled = await route(gateway, request, target, { id, at, line });
    line.finish(handled.reply);
    return handled;
  } catch (error) {
    const dialect =
      FORMATS.get(target.path)?.dialect ?? (request.headers["anthropic-version"] ? "anthropic" : "openai");
    const reply = errorReply(error, dialect, id);
    line.finish(response.headersSent ? { ...reply, body: "" } : reply);
    return { reply, row: null };
  }
}
