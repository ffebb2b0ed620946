import { isLoggedOnce } from "@/lib/db/breaker";
import { errorBody, errorEvents } from "@/lib/formats/errors";
import type { Dialect } from "@/lib/formats/wire-format";
import { GatewayError, invalidRequest } from "@/lib/http/gateway-error";
import { BadJson } from "@/lib/json/scan";
import { log } from "@/lib/system/log";
import { plainDollars } from "@/lib/values/money";
import type { Call, CallEnded } from "./call";
import type { Attempt } from "./planning/attempt";
import type { Pieces } from "./providers/pieces";
import { formatEvents } from "./providers/relay-stream";

/** For a stream that has begun, only `body` is still to be sent. */
export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: Pieces | string;
}

export const jsonReply = (value: unknown): Reply => ({
  status: 200,
  headers: {},
  body: JSON.stringify(value),
});

export function asGatewayError(error: unknown): GatewayError {
  if (error instanceof GatewayError) return error;
  if (error instanceof BadJson) return invalidRequest(error.message);
  return new GatewayError("internal_error", "Something went wrong in the gateway. Its log has the details.", {
    cause: error,
  });
}

export function errorReply(thrown: unknown, dialect: Dialect, requestId: string): Reply {
  const error = asGatewayError(thrown);
  if (error.cause && !isLoggedOnce(error.cause))
    log.error({ err: error.cause, requestId }, "A call failed in the gateway");
  else log.debug({ requestId, status: error.status, code: error.code }, "A call was refused");
  return {
    status: error.status,
    headers: { ...error.headers },
    body: JSON.stringify(errorBody(dialect, error)),
  };
}

/** Which model serves, and why. A model's name keeps what a header can carry, such as its slashes. */
export function routeHeaders(attempt: Attempt, { placement, skipped }: Call): Record<string, string> {
  const headers: Record<string, string> = {
    "x-nr-model": attempt.model.name.replace(/[^ -~]+|%/g, encodeURIComponent),
  };
  if (attempt.adapted.length > 0) headers["x-nr-adapted"] = attempt.adapted.join(", ");
  if (skipped)
    headers["x-nr-ab-skipped"] = skipped.reason + (skipped.field ? `; field=${skipped.field}` : "");
  if (placement?.kind === "rollout") headers["x-nr-rollout"] = placement.testId;
  if (placement?.kind === "test") {
    headers["x-nr-ab-test"] = placement.testId;
    headers["x-nr-ab-variant"] = encodeURIComponent(placement.variant.name);
  }
  return headers;
}

export function replyFor({ call, execution: { last }, row: { cost_nanos } }: CallEnded): Reply {
  const { request } = call.plan;
  const { attempt, failure, started } = last;
  if (started)
    return {
      status: 200,
      headers: {},
      body: failure ? formatEvents(errorEvents(request.format, failure)) : last.body,
    };

  const headers = Object.assign(routeHeaders(attempt, call), last.headers, failure?.headers);
  headers["x-nr-cost-status"] = cost_nanos === null ? "unpriced" : "exact";
  if (cost_nanos !== null) headers["x-nr-request-cost"] = plainDollars(cost_nanos);
  if (!failure) return { status: 200, headers, body: last.body };
  const { dialect } = request.format;
  if (attempt.format.dialect === dialect) Object.assign(headers, failure.rateLimitHeaders);
  const { original } = failure;
  return {
    status: failure.status,
    headers,
    body: original?.dialect === dialect ? original.text : JSON.stringify(errorBody(dialect, failure)),
  };
}
